import { once } from 'node:events';
import { Command, Option } from 'commander';
import { readChatFile } from '../../chat/read';
import type { Chat } from '../../chat/types';
import { whyNotAChat } from '../../chat/usable';
import { readRecordBatches, type TextRecord } from '../../json/records';
import { whyUnreadable } from '../../files/text-file';
import { whyNotRenderable } from '../../prompt/renderable';
import { addEndpointOptions, readEndpointFlags, type EndpointFlags } from '../endpoint-options';
import { EXIT, UsageError } from '../exit';
import { loadChat } from '../input';
import { addPickOptions, picksATest, pickTest, type PickFlags } from '../pick-test';
import { Renderer, RenderError } from '../render/renderer';
import { cliTemplateAccess } from '../templates';
import { forTerminal } from '../terminal';
import { trustOption } from '../trust';

interface Flags extends EndpointFlags, PickFlags {
  template?: string;
  tokenizer?: string;
  json?: boolean;
  asWritten?: boolean;
  request?: boolean;
  verify?: boolean;
  refresh?: boolean;
  trust?: boolean;
}

export const command = addEndpointOptions(
  addPickOptions(new Command('render'))
    .description("Print the exact prompt that a model's template makes of a chat.")
    .argument('<file>', 'a chat file, or a .jsonl file of chats')
    .option('--template <source>', 'a built-in name, a path, hf:org/model or "server"; #name picks a named template')
    .option('--tokenizer <source>', 'where token ids and special tokens come from: a path, hf:org/model or "server"')
    .option('--json', 'print {prompt, spans: [{start, end, pointer}], token_ids}')
    .option('--as-written', 'give the template the messages as they are in the file, not as they would be sent')
    .addOption(new Option('--request', 'print the HTTP body of the next request').conflicts('asWritten'))
    .addOption(
      new Option('--verify', "compare with llama.cpp's own prompt").conflicts(['request', 'json', 'asWritten']),
    )
    .option('--refresh', 'download an hf: model again')
    .addOption(trustOption()),
).action(async (file: string, flags: Flags) => {
  const access = { ...cliTemplateAccess(file, flags), flags };
  const renderer = new Renderer(access, await readEndpointFlags(flags), flags.asWritten === true);
  const lineOf = (chat: Chat): Promise<string> => (flags.request ? renderer.request(chat) : renderer.json(chat));
  const whyUnfit = flags.request ? whyNotAChat : whyNotRenderable;
  if (/\.jsonl$/i.test(file)) {
    if (flags.verify) throw new UsageError('--verify takes one chat file.');
    if (picksATest(flags)) throw new UsageError('--case and --variant take one chat file.');
    return renderRecords(file, whyUnfit, lineOf);
  }
  const whole = await loadChat(file, access.approve, picksATest(flags) ? whyNotAChat : whyUnfit);
  const { chat } = await pickTest(whole.chat, flags);
  try {
    if (flags.verify) reportDifference(await renderer.difference(chat));
    else process.stdout.write(flags.json || flags.request ? `${await lineOf(chat)}\n` : await renderer.text(chat));
  } catch (error) {
    if (!(error instanceof RenderError)) throw error;
    console.error(forTerminal(`${file}: ${error.message}`));
    process.exitCode = EXIT.failed;
  }
});

function reportDifference(diff: string | undefined): void {
  if (diff === undefined) return console.error("The server's prompt is the same as ours.");
  process.stdout.write(diff);
  process.exitCode = EXIT.failed;
}

/** One line for each record, in order. A record that fails gives `{error}`, and the rest go on. */
async function renderRecords(
  file: string,
  whyUnfit: typeof whyNotAChat,
  lineOf: (chat: Chat) => Promise<string>,
): Promise<void> {
  const renderRecord = async ({ text, line }: TextRecord): Promise<string> => {
    try {
      const record = readChatFile(text);
      const problem = whyUnfit(record);
      if (problem) throw new RenderError(problem.message);
      return await lineOf(record.chat);
    } catch (error) {
      if (!(error instanceof RenderError || error instanceof UsageError)) throw error;
      process.exitCode = Math.max(
        Number(process.exitCode ?? 0),
        error instanceof UsageError ? EXIT.usage : EXIT.failed,
      );
      return JSON.stringify({ error: error.message, line });
    }
  };
  for await (const batch of batchesOf(file)) {
    let lines = '';
    for (const record of batch) lines += `${await renderRecord(record)}\n`;
    if (!process.stdout.write(lines)) await once(process.stdout, 'drain');
  }
}

async function* batchesOf(file: string): AsyncGenerator<TextRecord[]> {
  try {
    yield* readRecordBatches(file);
  } catch (error) {
    throw new UsageError(`Cannot read ${file}: ${whyUnreadable(error)}.`);
  }
}

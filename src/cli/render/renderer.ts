import { withKeys } from '../../chat/read';
import type { Chat } from '../../chat/types';
import type { ServerLink } from '../../endpoints/raw/server';
import { toPointer } from '../../json/path';
import { keyFromEnvironment, type TargetChoice } from '../../profiles/target';
import type { Target } from '../../profiles/types';
import { describeFailure, renderPrompt, type Prompt } from '../../prompt/render';
import { loadTemplate, sourceNamed, type LoadedTemplate } from '../../prompt/source/load';
import { SERVER } from '../../prompt/source/model';
import type { LoadProblem, TemplateAccess } from '../../prompt/source/types';
import { withWeights } from '../../prompt/source/weights';
import { targetFor } from '../endpoint-options';
import { UsageError } from '../exit';
import { cliFetch } from '../fetch';
import { forTerminal } from '../terminal';

/** A chat that cannot be rendered or verified, though the command is sound. The status is 1. */
export class RenderError extends Error {}

/** The keys of a chat that decide which template it gets, besides whether it has tools. */
const DECIDING_KEYS = ['template', 'tokenizer', 'chat_template', 'endpoint', 'model'];

/** Renders one chat, or the records of a data set, which mostly share a template. Each method throws what stops it. */
export class Renderer {
  private readonly templates = new Map<string, Promise<LoadedTemplate | LoadProblem>>();
  private readonly said = new Set<string>();

  constructor(
    private readonly access: TemplateAccess,
    private readonly choice: TargetChoice,
    private readonly asWritten: boolean,
  ) {}

  async text(chat: Chat): Promise<string> {
    return (await this.render(chat)).prompt.text;
  }

  async json(chat: Chat): Promise<string> {
    const { prompt, loaded } = await this.render(chat);
    const added = prompt.added.length > 0 ? prompt.added : undefined;
    const ids = await this.tokenIds(chat, prompt.text, loaded);
    return JSON.stringify({ prompt: prompt.text, spans: spanRecords(prompt), added, token_ids: ids });
  }

  async request(chat: Chat): Promise<string> {
    const target = this.target(chat);
    const { prepareRequest } = await import('../../endpoints/endpoint');
    const named = this.access.flags?.template;
    // A request's call ids depend on whose template it is.
    const sent = named === undefined ? chat : withKeys(chat, [['template', named]]);
    const request = await prepareRequest(sent, target, { templates: this.accessFor(target) });
    if (!request.ok) throw new RenderError(request.message);
    request.value.notes.forEach((note) => this.say(note));
    return request.value.body;
  }

  /** Gives a diff from our prompt to the server's, or nothing if they are the same. */
  async difference(chat: Chat): Promise<string | undefined> {
    const link = this.link(chat);
    const { verifyPrompt } = await import('../../endpoints/raw/verify');
    const verified = await verifyPrompt(chat, await this.template(chat, link.target), link);
    if (!verified.ok) throw new RenderError(verified.message);
    if (verified.ours === verified.theirs) return undefined;
    return (await import('diff')).createTwoFilesPatch('chatfile', 'server', verified.ours, verified.theirs);
  }

  private async render(chat: Chat): Promise<{ prompt: Prompt; loaded: LoadedTemplate }> {
    const isNamed = (this.choice.endpoint ?? chat.endpoint ?? this.choice.baseUrl) !== undefined;
    const found = isNamed ? targetFor(chat, this.choice) : undefined;
    if (found && !found.ok && !this.asWritten) throw new UsageError(found.message);
    const target = found?.ok ? found.value : undefined;
    const loaded = await this.template(chat, target);
    const prompt = renderPrompt(chat, loaded, { target: this.asWritten ? undefined : target });
    if (!prompt.ok) throw new RenderError(describeFailure(prompt, loaded));
    return { prompt, loaded };
  }

  private async template(chat: Chat, target: Target | undefined): Promise<LoadedTemplate> {
    const key = JSON.stringify([...DECIDING_KEYS.map((each) => chat.root.get(each)), !chat.root.get('tools')]);
    const model = target ? target.model : (this.choice.model ?? chat.model);
    if (this.templates.size > 64) this.templates.clear();
    if (!this.templates.has(key))
      this.templates.set(key, loadTemplate(chat, withWeights(this.accessFor(target), chat, target), model));
    const loaded = await this.templates.get(key)!;
    if (!loaded.ok)
      throw new UsageError(forTerminal(loaded.message) + (loaded.kind === 'unnamed' ? ' Or pass --template.' : ''));
    if (loaded.isGuess) this.say(`The template ${loaded.label} is a guess from the model's name, ${model}.`);
    return loaded;
  }

  private async tokenIds(chat: Chat, text: string, loaded: LoadedTemplate): Promise<number[] | undefined> {
    if (sourceNamed(chat, 'tokenizer', this.access) === SERVER) {
      const tokens = await (await import('../../endpoints/raw/server')).serverTokens(this.link(chat), text);
      if (!tokens.ok) throw new RenderError(tokens.message);
      return tokens.ids;
    }
    if (!loaded.vocabulary && !loaded.tokenizerProblem) return undefined;
    const { ids, problem } = await (await import('../../prompt/tokens/count')).countTokens(text, loaded);
    if (problem) throw new UsageError(problem.message);
    return ids;
  }

  private accessFor(target: Target | undefined): TemplateAccess {
    if (!target?.profile.llamaRoutes) return this.access;
    const server = async (): ReturnType<NonNullable<TemplateAccess['server']>> =>
      (await import('../../endpoints/raw/server')).serverModel(linkTo(target));
    return { ...this.access, server };
  }

  private target(chat: Chat): Target {
    const target = targetFor(chat, this.choice);
    if (!target.ok) throw new UsageError(target.message);
    return target.value;
  }

  private link(chat: Chat): ServerLink {
    const target = this.target(chat);
    if (target.profile.llamaRoutes) return linkTo(target);
    throw new UsageError(`Only llama.cpp can be asked for its prompt or tokens. Pass --endpoint llamacpp.`);
  }

  private say(note: string): void {
    if (!this.said.has(note)) console.error(forTerminal(note));
    this.said.add(note);
  }
}

function linkTo(target: Target): ServerLink {
  const connection = { fetch: cliFetch, key: keyFromEnvironment(target, process.env) };
  return { target, connection, signal: new AbortController().signal };
}

interface SpanRecord {
  start: number;
  end: number;
  pointer: string;
  key: true | undefined;
}

/** One record for each stretch of a value, though its escapes were traced one by one. */
function spanRecords({ spans }: Prompt): SpanRecord[] {
  const records: SpanRecord[] = [];
  for (const { start, end, path, key } of spans) {
    const pointer = toPointer(path);
    const last = records.at(-1);
    if (last?.end === start && last.pointer === pointer && last.key === key) last.end = end;
    else records.push({ start, end, pointer, key });
  }
  return records;
}

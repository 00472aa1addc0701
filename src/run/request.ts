import { openMessage } from '../chat/progress';
import type { Chat } from '../chat/types';
import { problem } from '../common/result';
import type { Endpoint, Failure, Reply } from '../endpoints/types';
import { parseValue } from '../json/parse';
import { asObject } from '../json/value';
import { bindingChoice } from '../outgoing/tool-choice';
import { changesForReply } from '../endpoints/reply-changes';
import type { RunState } from './state';
import type { RunEvent } from './types';

/** Makes one request and adds its reply to the chat. Nothing is added unless the reply is whole. */
export async function* requestReply(
  run: RunState,
  endpoint: Endpoint,
  signal: AbortSignal,
): AsyncGenerator<RunEvent, Failure | undefined> {
  const { chat } = run;
  const start = performance.now();
  run.requests++;
  for await (const event of endpoint.send(chat, signal)) {
    if (event.type === 'failure') return event.failure;
    if (event.type !== 'reply') {
      yield event;
      continue;
    }
    const failure = whyUnusable(chat, event.reply);
    if (failure) return failure;
    for (const change of changesForReply(chat, event.reply, performance.now() - start)) yield run.change(change);
    keepUnmaskedArguments(run, event.reply);
    for (const message of notesOn(chat, event.reply)) yield { type: 'note', message };
    return undefined;
  }
  throw new Error(`The endpoint ${endpoint.name} ended with neither a reply nor a failure.`);
}

function keepUnmaskedArguments(run: RunState, { calls }: Reply): void {
  for (const [i, { unmaskedArguments }] of calls.entries()) {
    const args = unmaskedArguments && asObject(parseValue(unmaskedArguments));
    if (args) run.unmaskedArguments.set(run.chat.calls.length - calls.length + i, args);
  }
}

function whyUnusable(chat: Chat, { finish, calls, content, media, explanation }: Reply): Failure | undefined {
  if (finish === 'length' && calls.length > 0) {
    const message = `The token limit cut off the call to ${calls.at(-1)!.name || 'a tool'}, so it was not run. Raise "max_tokens" and run again.`;
    return problem('limit', message);
  }
  if (finish === 'content_filter' && (calls.length > 0 || content.trim() === '')) {
    return problem(
      'filtered',
      `The provider's content filter stopped the reply${because(explanation)}. Reword the chat and run again.`,
    );
  }
  if (calls.length > 0 || content.trim() !== '' || media || finish === 'paused' || openMessage(chat)) return undefined;
  return finish === 'length'
    ? problem('limit', 'The token limit was reached before the answer began. Raise "max_tokens" and run again.')
    : { ...problem('refused', 'The model gave an empty reply. Run again, or try another model.'), byModel: true };
}

function* notesOn(chat: Chat, { finish, calls, hostedCalls, explanation }: Reply): Generator<string> {
  if (finish === 'length') yield 'The token limit cut the answer short. Raise "max_tokens" for more.';
  if (finish === 'content_filter')
    yield `The model refused, or the provider's content filter cut the answer short${because(explanation)}.`;
  const choice = bindingChoice(chat)?.kind;
  if ((choice === 'required' || choice === 'named') && calls.length === 0 && finish !== 'paused' && !hostedCalls) {
    yield '"tool_choice" forces a call, but the model answered with no tool call.';
  }
}

function because(explanation: string | undefined): string {
  return explanation ? ` (${explanation})` : '';
}

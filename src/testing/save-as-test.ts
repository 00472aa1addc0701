import { inSteps, setTopLevel, type EditStep } from '../chat/edit';
import { handlerFor } from '../chat/handler-kinds';
import { isOwn } from '../chat/joined';
import { mockedResult } from '../chat/mock-entries';
import { editsToMock } from '../chat/mocks';
import { finalAnswer } from '../chat/progress';
import type { ChatFile } from '../chat/read';
import type { Chat, Message, ToolCall } from '../chat/types';
import { bareText, citationsOf } from '../citations/resolve';
import { groupOfCall, sourceGroups } from '../citations/sources';
import { supportOf } from '../citations/support';
import { isEqual } from '../json/compare';
import { insertItems, removeValue, type TextEdit } from '../json/edit';
import { valueAt } from '../json/path';
import { printAsText } from '../json/print';
import { asArray, isObject, type Json, type JsonLike } from '../json/value';
import { checkGrounded } from './citation-checks';
import { answerOf } from './transcript';

// A model words each answer anew. Only short facts are likely to come back.
const MAX_FACTS = 5;
const MAX_FACT_LENGTH = 40;

/**
 * Turns the last turn into expectations, and its results into mocks where no handler would give them. In a file with
 * cases the turn becomes one more case. Gives `undefined` unless the chat ends on an answer to a user's message.
 */
export function editsToSaveAsTest(file: ChatFile): TextEdit[] | undefined {
  const { chat } = file;
  const answer = finalAnswer(chat);
  const question = chat.messages.findLast(({ role }) => role === 'user');
  if (!answer || !question) return undefined;
  const hasCases = Boolean(asArray(chat.root.get('cases'))?.length);
  // The turn moves into a case, and a base's messages are not ours to remove.
  if (hasCases && !isOwn(file, question.path)) return undefined;
  const calls = chat.calls.filter((call) => call.message.index > question.index && call.arguments && !isError(call));
  const expect = expectationsOf(chat, calls, answer);
  const mocking = calls
    .filter((call) => needsMock(chat, call))
    .map((call): EditStep => {
      return (now) => editsToMock(now, call.name, call.arguments!, call.result!.content ?? null);
    });
  const expecting: EditStep[] = hasCases
    ? [
        ({ json }) =>
          insertItems(
            json,
            ['cases'],
            [{ name: bareText(chat, question).slice(0, 60).toWellFormed(), user: question.content, expect }],
          ),
        ({ json }) => removeValue(json, question.path, Infinity),
      ]
    : Object.entries(expect).flatMap(([key, value]) =>
        value === undefined ? [] : (now: ChatFile) => setTopLevel(now, ['expect', key], value),
      );
  return inSteps(file, [...mocking, ...expecting]);
}

function expectationsOf(chat: Chat, calls: ToolCall[], answer: Message): Record<string, JsonLike | undefined> {
  const text = answerOf({ chat });
  const cited = citationsOf(chat, [answer]).filter(
    (citation) => citation.passage.kind === 'content' && supportOf(citation) === 'supported',
  );
  const results = calls.flatMap((call) =>
    sourceGroups(chat)[groupOfCall(chat, call)]!.flatMap(({ value }) => scalarsIn(value)),
  );
  const quoted = facts(results.filter((scalar) => scalar.length > 1 && text.includes(scalar)));
  const madeNoCall = chat.tools.length > 0 && chat.messages.at(-2)?.role === 'user';
  const expect = {
    calls:
      calls.length > 0 || madeNoCall
        ? calls.map(({ name, arguments: args }) => ({ name, arguments: args }))
        : undefined,
    contains: quoted,
    cited: facts(cited.map((citation) => citation.text)),
    grounded: checkGrounded({ chat }).length === 0 || undefined,
  };
  const opening = text.trim().split('\n', 1)[0]!.slice(0, MAX_FACT_LENGTH).toWellFormed();
  return Object.values(expect).some(Boolean) ? expect : { contains: [opening] };
}

function facts(texts: string[]): string[] | undefined {
  const short = [...new Set(texts)].filter(({ length }) => length <= MAX_FACT_LENGTH).slice(0, MAX_FACTS);
  return short.length > 0 ? short : undefined;
}

function scalarsIn(value: Json): string[] {
  if (isObject(value) || Array.isArray(value)) return [...value.values()].flatMap(scalarsIn);
  return [printAsText(value)];
}

/** A call that the model got wrong and then mended is not something to expect again. */
function isError({ result }: ToolCall): boolean {
  return !result || /^(Unknown tool|Invalid arguments)/.test(printAsText(valueAt(result.content, ['error']) ?? ''));
}

/** A real handler stays: a recording replays its results. */
function needsMock(chat: Chat, call: ToolCall): boolean {
  const handler = handlerFor(chat, call.name);
  const entries = asArray(valueAt(handler?.spec, ['mock']));
  return (
    handler === undefined ||
    (entries !== undefined && !isEqual(mockedResult(entries, call.arguments), call.result!.content))
  );
}

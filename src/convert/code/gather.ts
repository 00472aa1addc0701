import { positionsIn } from '../../common/lines';
import type { Range } from '../../json/parse';
import { printJson } from '../../json/print';
import type { Json } from '../../json/value';
import { isMessage } from '../in/messages';
import { isTool } from '../in/tools';
import { isRecognised } from '../in/value';
import { CHAT_CODE, chatKeyOf, isRequest, readScript, type Found, type Script, type Statement } from './script';
import type { Members, Unknown, Value } from './value';

/** A statement that sets or adds to one of the chat's lists, even if it holds no message that can be read. */
const LIST_CHANGE =
  /^\s*(?:self\.|this\.)?(?:messages|conversation|tools)(?: *\+?= |\.(?:append|push|insert|unshift|extend)\()/m;

interface Choice {
  value: Value;
  from: Found[];
}

interface Gathered {
  value: Json;
  start: number;
  /** What the conversation lacks, in the order of its lines. */
  losses: string[];
  /** The statements that added nothing to it. */
  skipped: string[];
}

/** The conversation, tools and documents that pasted code ends with. */
export function gatherFromCode(text: string): Gathered | undefined {
  const script = readScript(text);
  const choice = chooseChat(script) ?? chooseValue(script);
  if (!choice) return undefined;
  const positionOf = positionsIn(text);
  const linesOf = ({ start, end }: Range): string => {
    const [first, last] = [positionOf(start).line, positionOf(end).line];
    return first === last ? `line ${first}` : `lines ${first}-${last}`;
  };

  const gaps: Unknown[] = [];
  const value = script.budget.settle(choice.value, gaps)!;
  const used = new Set(choice.from.map(({ statement }) => statement));
  for (const { needs } of used) for (const statement of needs) used.add(statement);
  const runs = skippedRuns(script.statements, used);
  const holdsChat = ({ start, end }: Range): boolean =>
    [CHAT_CODE, LIST_CHANGE].some((sign) => sign.test(text.slice(start, end)));
  const printed = script.placeholders.length > 0 ? printJson(value) : '';
  const kept = script.placeholders.filter(({ text: words }) => printed.includes(printJson(words).slice(1, -1)));

  const each = (ranges: Range[], sentence: (lines: string) => string): { start: number; note: string }[] =>
    ranges.map((range) => ({ start: range.start, note: `${sentence(linesOf(range))}: ${excerpt(text, range)}` }));
  const losses = [
    ...each(gaps, (lines) => `Left out on ${lines}, since only running it would give its value`),
    ...each(
      kept.map(({ code }) => code),
      (lines) => `Kept as a placeholder in the text on ${lines}, for you to fill in`,
    ),
    ...each(
      [...used].filter(({ hasUnknownEffect }) => hasUnknownEffect),
      (lines) => `The change on ${lines} was not made`,
    ),
    ...each(runs.filter(holdsChat), (lines) => `Other messages or tools were left out on ${lines}`),
  ].sort((a, b) => a.start - b.start);
  const skipped = each(
    runs.filter((run) => !holdsChat(run)),
    (lines) => `Skipped ${lines}`,
  );
  const notesOf = (list: { note: string }[]): string[] => list.map(({ note }) => note);
  return { value, start: choice.from[0]!.statement.start, losses: notesOf(losses), skipped: notesOf(skipped) };
}

function chooseChat({ found, budget }: Script): Choice | undefined {
  const named = (key: string): Found | undefined =>
    found.findLast(({ name, value }) => chatKeyOf(name) === key && Array.isArray(value));
  const shaped = (fits: (item: Json) => boolean): Found | undefined =>
    found.findLast(({ value }) => Array.isArray(value) && fits(budget.settle(value[0] ?? null, []) ?? null));
  const requests = found.filter(({ value }) => isRequest(value));
  const [variable, request] = [named('messages'), requests.at(-1)];
  const latest = found.findLast((one) => one === variable || one === request) ?? shaped(isMessage);
  const messages = latest && messagesIn(latest.value);

  const own = new Set(requests.filter(({ value }) => isSameConversation(messagesIn(value), messages)));
  const passedElsewhere = new Set(
    requests.flatMap((one) => (own.size === 0 || own.has(one) ? [] : [...(one.value as Members).values()])),
  );
  const parts = new Map<string | Unknown, { value: Value; from: Found }>();
  const put = (key: string | Unknown, from: Found | undefined, value = from?.value): void => {
    if (from && value !== undefined) parts.set(key, { value, from });
  };
  for (const one of own) for (const [key, value] of one.value as Members) put(chatKeyOf(key) ?? key, one, value);
  if (!parts.has('input')) put('messages', latest, messages);
  const lists = { tools: named('tools') ?? shaped(isTool), documents: named('documents') };
  for (const [key, list] of Object.entries(lists)) {
    if (list && !parts.has(key) && !passedElsewhere.has(list.value)) put(key, list);
  }
  if (parts.size === 0) return undefined;
  for (const one of own.size === 0 ? found : []) {
    const key = chatKeyOf(one.name);
    if (key && !['messages', 'tools', 'documents'].includes(key)) put(key, one);
  }
  return {
    value: new Map([...parts].map(([key, { value }]) => [key, value])),
    from: [...Array.from(parts.values(), ({ from }) => from), ...own],
  };
}

/** A lone tool, a response or a data set's row, under any name. */
function chooseValue({ found, budget }: Script): Choice | undefined {
  const settled = found.map(({ value }) => (value instanceof Map ? budget.settle(value, [])! : null));
  const tools = found.filter((_, i) => isTool(settled[i]!));
  if (tools.length > 0) return { value: tools.map(({ value }) => value), from: tools };
  const last = found.findLast((_, i) => isRecognised(settled[i]!));
  return last && { value: last.value, from: [last] };
}

function messagesIn(value: Value): Value | undefined {
  if (!(value instanceof Map)) return value;
  return [...value].find(([key]) => chatKeyOf(key) === 'messages')?.[1] ?? value.get('input');
}

/** A list that was made by adding to another starts with the very same message. */
function isSameConversation(a: Value | undefined, b: Value | undefined): boolean {
  return a === b || (Array.isArray(a) && Array.isArray(b) && a.length > 0 && a[0] === b[0]);
}

function skippedRuns(statements: Statement[], used: Set<Statement>): Range[] {
  const runs: Range[] = [];
  statements.forEach((statement, i) => {
    if (used.has(statement) || (statement.parent && !used.has(statement.parent))) return;
    if (statement.isProse && statements[i - 1]?.isProse && !used.has(statements[i - 1]!))
      runs.at(-1)!.end = statement.end;
    else runs.push({ start: statement.start, end: statement.end });
  });
  return runs;
}

/** A string is not shown, and it stops before a long word with digits, since either may be a key. */
function excerpt(text: string, { start, end }: Range): string {
  const code = text
    .slice(start, Math.min(end, start + 200))
    .trim()
    .replace(/"[^"\n]*"|'[^'\n]*'|“[^”\n]*”/g, '…');
  const cut = code.search(/["'`“”‘’＂＇\r\n]|(?=[\w-]*\d)[\w-]{20}|$/);
  const shown = code.slice(0, Math.min(cut, 50)).toWellFormed();
  return shown === code ? code : `${shown}…`;
}

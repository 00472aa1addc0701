// Many apps have no `documents`. They write their passages into a message, each after a label or inside an element:
//   [1] Refunds take 5 days.          Source 2: Shipping is free.          <document id="doc-7">…</document>
import type { Range } from '../json/parse';

/** A passage that an app wrote into a string. The range is that of its own text. */
export interface PastedPassage extends Range {
  /** What the app calls it, such as `1` or `doc-7`. */
  label: string | undefined;
  /** Where its label or its opening tag starts. */
  labelStart: number;
}

/** What holds the passages. A prompt has the user's own words too, and an element or a result has only data. */
type Holder = 'prompt' | 'element' | 'result';

export function passagesIn(text: string, holder: Holder = 'prompt'): PastedPassage[] {
  const elements = text.includes('</') ? elementsIn(text, 0) : [];
  return elements.length > 0 ? elements : labelledIn(text, holder);
}

const NOUN = String.raw`(?:search[ _-]?)?(?:source|document|doc|passage|chunk|context|result|snippet|excerpt|article|reference|file)`;
const CHINESE_NOUN = '(?:文档|文件|资料|来源|片段|段落|上下文)';
const NAMES_SOURCES = new RegExp(String.raw`\b${NOUN}s?\b|${CHINESE_NOUN}`, 'i');
const NAMES_ORDERS = /\b(?:rules?|instructions?|steps?|guidelines?|examples?|format)\b|规则|要求|步骤|示例/i;

const OPENING_TAG = /<([a-z][\w-]{0,30})((?:\s[^<>]{0,1000})?)>/gi;
const SOURCE_ELEMENT = new RegExp(String.raw`^${NOUN}(?:[_-]?(\d+))?$`, 'i');
const LIST_ELEMENT = new RegExp(`^${NOUN}s$`, 'i');
const LABEL_ATTRIBUTES = ['id', 'index', 'label', 'number', 'n', 'name', 'source', 'title'];
const MOST_NESTED = 3;

function elementsIn(text: string, depth: number): PastedPassage[] {
  const passages: PastedPassage[] = [];
  /** Where each element's next closing tag is, so that many opening tags do not each search for it. */
  const closers = new Map<string, number>();
  const tags = new RegExp(OPENING_TAG);
  for (let tag; (tag = tags.exec(text));) {
    const [name, attributes] = [tag[1]!, tag[2]!];
    const isSource = SOURCE_ELEMENT.test(name);
    if (!isSource && !LIST_ELEMENT.test(name)) continue;
    const known = closers.get(name) ?? 0;
    const end = known < 0 || known >= tags.lastIndex ? known : text.indexOf(`</${name}>`, tags.lastIndex);
    closers.set(name, end);
    // An instruction may mention the tag before the element itself comes.
    if (end < 0 || isOpenedAgain(text, name, tags.lastIndex, end)) continue;
    const start = tags.lastIndex;
    tags.lastIndex = end;
    const inside = text.slice(start, end);
    const label = isSource ? (SOURCE_ELEMENT.exec(name)![1] ?? labelAmong(attributes)) : undefined;
    const isWrapper = label === undefined && depth < MOST_NESTED && !contentOf(inside);
    const nested = isWrapper ? elementsIn(inside, depth + 1) : [];
    const members = isWrapper && nested.length === 0 ? labelledIn(inside, 'element') : nested;
    const own = trimmed(inside, contentOf(inside) ?? { start: 0, end: inside.length });
    if (members.length === 0 && own.start < own.end) members.push({ ...own, label, labelStart: tag.index - start });
    for (const one of members) {
      passages.push({ ...one, start: start + one.start, end: start + one.end, labelStart: start + one.labelStart });
    }
  }
  return passages;
}

function isOpenedAgain(text: string, name: string, from: number, to: number): boolean {
  return new RegExp(String.raw`<${name}[\s>]`).test(text.slice(from, to));
}

function labelAmong(attributes: string): string | undefined {
  const written = [...attributes.matchAll(/([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))/g)];
  const values = new Map(written.map(([, key, ...value]) => [key!.toLowerCase(), value.find(Boolean)]));
  return LABEL_ATTRIBUTES.map((key) => values.get(key)).find(Boolean);
}

/** The text of an element that keeps it in a child, beside others for its title or its file. */
function contentOf(inside: string): Range | undefined {
  const child = /<((?:document_)?contents?|text)>/.exec(inside);
  if (!child) return undefined;
  const start = child.index + child[0].length;
  const end = inside.indexOf(`</${child[1]}>`, start);
  return end < 0 || inside.includes(child[0], end) ? undefined : { start, end };
}

const LINE_START = String.raw`^[ \t]{0,8}(?:[-*] |#{1,6} )?(?:\*\*)?`;
const LABEL_END = String.raw`(?:\*\*)?[:：.]?(?:\*\*)?`;
const BRACKETED = String.raw`(?:${NOUN} ?)?[[【]\^?(?:id[:=] ?)?([^[\]【】\n]{1,60})[\]】](?!\(\S+\))`;
const NAMED = String.raw`(?:${NOUN}|${CHINESE_NOUN}) ?#?(\d{1,4})(?=(?:\*\*)?(?:[:：.]|\s*$| [(-]))`;
const OPENS_LINE = new RegExp(`${LINE_START}(?:${BRACKETED}|${NAMED})${LABEL_END}`, 'gim');
const OPENS_SENTENCE = /(?=[[【])(?<=(?:^|[:.!?] +|[：。！？]))[[【](\d{1,4})[\]】](?= ?[^\s\p{Ll}[.,])/gmu;
const LIST_NUMBER = /^[ \t]{0,3}\(?(\d{1,4})[.)、](?!\d)/gm;

/** A passage's label, and the range where it is written. */
interface Label extends Range {
  label: string;
}

/** Data that has more than this before its first label is one text with footnotes. */
const LONGEST_PREFACE = 200;

function labelledIn(text: string, holder: Holder): PastedPassage[] {
  const labels = labelsIn(text, holder);
  if (holder !== 'prompt' && (labels[0]?.start ?? 0) > LONGEST_PREFACE) return [];
  const passages = labels.map(({ label, start, end }, i) => {
    const rest = trimmed(text, { start: end, end: labels[i + 1]?.start ?? text.length });
    return { label, labelStart: start, ...rest };
  });
  const last = passages.at(-1);
  if (last && holder === 'prompt') {
    const hasParagraphs = passages.slice(0, -1).some(({ start, end }) => BLANK_LINE.test(text.slice(start, end)));
    const end = last.start + lengthOfLast(text.slice(last.start, last.end), hasParagraphs);
    Object.assign(last, trimmed(text, { start: last.start, end }));
  }
  return passages.filter(({ start, end }) => start < end);
}

function labelsIn(text: string, holder: Holder): Label[] {
  const find = (pattern: RegExp): Label[] =>
    Array.from(text.matchAll(pattern), ({ 0: whole, 1: first, 2: second, index }) => {
      return { label: (first ?? second)!.trim(), start: index, end: index + whole.length };
    });
  const isAnnounced = ({ start }: Label): boolean => NAMES_SOURCES.test(lineBefore(text, start));
  // A word in brackets, such as [Note], labels a passage only in a list that is said to hold sources.
  const opening = find(OPENS_LINE);
  const isId = ({ label }: Label): boolean => /^\D{0,12}\d+$|^\S*\d\S*$|^\S+\.[a-z]{2,4}$/i.test(label);
  const ofLines = opening[0] && !isId(opening[0]) && isAnnounced(opening[0]) ? opening : opening.filter(isId);
  if (ofLines.length > 1) return ofLines;
  const inLine = countingUp(find(OPENS_SENTENCE));
  if (inLine.length > 1) return inLine;
  if (ofLines.length > 0) return ofLines;
  if (inLine[0] && isAnnounced(inLine[0])) return inLine;
  return listOfSources(text, find(LIST_NUMBER), holder);
}

const ORDER_OR_QUESTION =
  /^\W*(?:always|never|do|don't|be|use|answer|respond|reply|cite|say|keep|give|provide|include|avoid|only|if|when|you|please)\b|^\s*(?:请|不要|必须|如果)|[?？]\s*$/i;

/** A prompt's rules and a user's questions are numbered lists too, so a list must show that it holds sources. */
function listOfSources(text: string, numbers: Label[], holder: Holder): Label[] {
  const firsts = numbers.filter(({ label, start }) => label === '1' && !NAMES_ORDERS.test(lineBefore(text, start)));
  const announced = firsts.findLast(({ start }) => NAMES_SOURCES.test(lineBefore(text, start)));
  const asksToCite = holder === 'prompt' && /\bcit(?:e|ing|ations?)\b|引用/i.test(text);
  const fillsElement = holder === 'element' && firsts[0] && text.slice(0, firsts[0].start).trim() === '';
  const first = fillsElement ? firsts[0] : (announced ?? (asksToCite ? firsts.at(-1) : undefined));
  const labels = first ? countingUp(numbers.slice(numbers.indexOf(first))) : [];
  const orders = labels.filter(({ end }) => ORDER_OR_QUESTION.test(text.slice(end, end + 500).split('\n')[0]!));
  return 2 * orders.length > labels.length ? [] : labels;
}

/** The labels that count 1, 2, 3. Any others are part of a passage's text. */
function countingUp(labels: Label[]): Label[] {
  let next = 1;
  return labels.filter(({ label }) => Number(label) === next && next++ > 0);
}

/** The last sentence or heading before an offset. */
function lineBefore(text: string, offset: number): string {
  const before = text.slice(Math.max(0, offset - 200), offset).trimEnd();
  return before.split(/\n|[.。] /).at(-1)!;
}

const BLANK_LINE = /\n[ \t\r]*\n/;
const ENDS_PASSAGES =
  /\n[ \t]*(?:<\/|-{3}|={3}|`{3}|"{3})|(?:\n[ \t#*]*|(?<=[.。] ))(?:(?:user )?(?:question|query)|q|user|answer|instructions?|问题|提问)\**(?:[:：]|\r?\n)/i;

/** Nothing need mark the end of the last passage. The user's own words must not become a source, so in doubt it ends early. */
function lengthOfLast(rest: string, hasParagraphs: boolean): number {
  const marked = rest.search(ENDS_PASSAGES);
  if (marked >= 0) return marked;
  const breaks = Array.from(rest.matchAll(new RegExp(BLANK_LINE, 'g')), ({ index }) => index);
  // A first paragraph with no full stop is a title.
  const isTitled = breaks.length > 1 && !/[.。]/.test(rest.slice(0, breaks[0]));
  const end = hasParagraphs ? breaks.at(-1) : breaks[isTitled ? 1 : 0];
  if (end !== undefined || !/[?？]$/.test(rest)) return end ?? rest.length;
  const question = Math.max(rest.lastIndexOf('\n'), rest.lastIndexOf('. '), rest.lastIndexOf('。'));
  return question < 0 ? rest.length : question + 1;
}

function trimmed(text: string, { start, end }: Range): Range {
  const part = text.slice(start, end);
  const from = start + part.length - part.trimStart().length;
  return { start: from, end: from + part.trim().length };
}

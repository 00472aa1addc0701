import { inSourceFile } from '../chat/joined';
import type { FileEdit, LoadedChat, Place } from '../chat/loaded';
import { memoize } from '../common/memo';
import type { TextEdit } from '../json/edit';
import { keyRangeOf, nodeAt, rangeInString, rangeOfNode } from '../json/locate';
import type { JsonDocument, Range } from '../json/parse';
import type { Path } from '../json/path';
import type { JsonObject } from '../json/value';
import { SEVERITIES, type Diagnostic, type DiagnosticFix, type Finding, type Fix } from './types';
import type { Found, LintContext } from './types';

const MAX_UNDERLINE = 200;

/** Puts each finding where its value is written, and makes its fixes edit the right files. */
export function diagnosticsOf(found: Found[], context: LintContext, settings: JsonObject | undefined): Diagnostic[] {
  if (found.length === 0) return [];
  const { loaded, json } = context;
  // A fix that several findings share must stay one object.
  const inChat = memoize((fix: Fix) =>
    readyFix(fix, loaded, () => fix.edits(json).map((edit) => inSourceFile(loaded, edit))),
  );
  const fixesOf = ({ rule, finding: { place: given, fixes = [] } }: Found, { file }: Place): DiagnosticFix[] => {
    const inFile = (fix: Fix): FileEdit[] => fix.edits(file.json).map((edit) => ({ ...edit, file: file.path }));
    if (given) return fixes.map((fix) => readyFix(fix, loaded, () => inFile(fix)));
    // These fixes edit JSON, and a text file holds none.
    if (file.isText) return [];
    // Other chats on the same base may have other documents, and so need other numbers.
    const suitsOneChat = rule.reads === 'citations' && file !== context.source;
    return fixes.map((fix) => (suitsOneChat ? { ...inChat(fix), safe: false } : inChat(fix)));
  };
  return found.map((one) => {
    const { rule, finding } = one;
    const place = finding.place ?? context.placeOf(finding.path);
    const severity = SEVERITIES.find((each) => each === settings?.get(rule.id)) ?? finding.severity ?? rule.severity;
    const mark = place.file.isText ? underlineText : underline;
    const { path, start, end } = mark(place.file.json, { ...finding, path: place.path });
    const { message } = finding;
    return { file: place.file, path, start, end, rule: rule.id, severity, message, fixes: fixesOf(one, place) };
  });
}

function readyFix({ title, safe }: Fix, { sources }: LoadedChat, edits: () => FileEdit[]): DiagnosticFix {
  const jsonOf = (file: string): JsonDocument => sources.find(({ path }) => path === file)!.json;
  return { title, safe, edits: () => edits().map((edit) => withLayout(jsonOf(edit.file), edit)) };
}

/** A text that is one line, as a record of a data set must be, stays one line. */
function withLayout<Edit extends TextEdit>(json: JsonDocument, edit: Edit): Edit {
  return isOneLine(json) ? { ...edit, text: edit.text.replace(/\r?\n\s*/g, '') } : edit;
}

const isOneLine = memoize(({ text }: JsonDocument) => !text.trim().includes('\n'));

/** What to underline, and the nearest value on the finding's path that exists. */
export function underline(json: JsonDocument, { path: wanted, at }: Finding): Range & { path: Path } {
  let path = wanted;
  while (path.length > 0 && !nodeAt(json, path)) path = path.slice(0, -1);
  if (typeof at === 'object' && 'text' in at) return { path, start: at.text.start, end: at.text.end };
  if (at === undefined || path !== wanted) return { path, ...briefRange(json, path) };
  return { path, ...(at === 'key' ? keyRangeOf(json, path) : rangeInString(json, path, at.within)) };
}

function underlineText({ text }: JsonDocument, { at }: Finding): Range & { path: Path } {
  if (typeof at !== 'object') return { path: [], ...rangeInText(text) };
  return { path: [], ...('text' in at ? at.text : rangeInText(text, at.within)) };
}

/** Where part of a text file's value is written: the value has no byte-order mark and no `\r\n`. By default, the first line. */
function rangeInText(text: string, within: Range = { start: 0, end: text.search(/\r|\n|$/) }): Range {
  const written = (offset: number): number => {
    let at = offset + Number(text.startsWith('\uFEFF'));
    for (let i = text.indexOf('\r\n'); i >= 0 && i < at; i = text.indexOf('\r\n', i + 2)) at++;
    return Math.min(at, text.length);
  };
  return { start: written(within.start), end: written(within.end) };
}

/** Underlining a whole tool or message would bury whatever else is wrong inside it. */
function briefRange(json: JsonDocument, path: Path): Range {
  const node = nodeAt(json, path);
  if (!node) return { start: 0, end: 0 };
  const range = rangeOfNode(node);
  const isBrief = node.length <= MAX_UNDERLINE && !json.text.slice(range.start, range.end).includes('\n');
  if (!node.children || isBrief) return range;
  if (node.parent?.type === 'property') return keyRangeOf(json, path);
  const firstKey = node.type === 'object' ? node.children[0]?.children?.[0] : undefined;
  return { start: range.start, end: firstKey ? rangeOfNode(firstKey).end : range.start + 1 };
}

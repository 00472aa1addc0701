import { createScanner, type Node } from 'jsonc-parser';
import { keyRangeOf, nodeAt, rangeOfNode } from './locate';
import type { JsonDocument, Range } from './parse';
import { toPointer, type Path } from './path';
import { INLINE_WIDTH, printPretty, printSpaced, type Layout } from './print';
import { matchAt } from '../common/sticky';
import type { JsonLike } from './value';

/** Each function here touches only its own range, so comments, indentation and line ends survive. */
export interface TextEdit extends Range {
  text: string;
}

/** The edits must not overlap. Insertions at one offset keep their order. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = '';
  let copied = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < copied) throw new Error(`Edits overlap at offset ${edit.start}.`);
    result += text.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return result + text.slice(copied);
}

/** Replaces the value, or adds it as its object's last key, with any objects that are missing on the way. */
export function setValue(json: JsonDocument, path: Path, value: JsonLike): TextEdit[] {
  const node = nodeAt(json, path);
  if (node) return [{ ...rangeOfNode(node), text: printPretty(value, layoutAt(json, node.offset)) }];
  if (path.length === 0) return [{ start: json.text.length, end: json.text.length, text: `${printPretty(value)}\n` }];
  const parentPath = path.slice(0, -1);
  const key = String(path.at(-1));
  const parent = nodeAt(json, parentPath);
  if (parent?.type === 'array') return insertItems(json, parentPath, [value]);
  if (parent?.type !== 'object') return setValue(json, parentPath, new Map([[key, value]]));
  return insertMembers(json, parent, parent.children!.length, [{ prefix: `${JSON.stringify(key)}: `, value }]);
}

/** Inserts before the list's item at `index`, by default at its end. A missing list is made. */
export function insertItems(json: JsonDocument, path: Path, values: readonly JsonLike[], index = Infinity): TextEdit[] {
  const list = nodeAt(json, path);
  if (list?.type !== 'array') return setValue(json, path, values);
  const members = values.map((value) => ({ prefix: '', value }));
  if (members.length === 0) return [];
  // The items of a composite document's list may be written in several lists. New ones join a neighbour.
  const [previous, next] = [index - 1, index].map((at) => nodeAt(json, [...path, at]));
  if (previous?.parent === list) return insertMembers(json, list, list.children!.indexOf(previous) + 1, members);
  if (next?.parent?.type !== 'array') return insertMembers(json, list, list.children!.length, members);
  return insertMembers(json, next.parent, next.parent.children!.indexOf(next), members);
}

export function renameKey(json: JsonDocument, path: Path, key: string): TextEdit[] {
  return [{ ...keyRangeOf(json, path), text: JSON.stringify(key) }];
}

/** Removes a key or an item, or `count` neighbours starting with it. */
export function removeValue(json: JsonDocument, path: Path, count = 1): TextEdit[] {
  const node = nodeAt(json, path);
  if (!node?.parent) throw new Error(`There is nothing to remove at ${toPointer(path)}.`);
  return removeMembers(json, node.parent.type === 'property' ? node.parent : node, count);
}

/** As `removeValue`, for a node that no path reaches, such as the first of two equal keys. */
export function removeMembers({ text }: JsonDocument, first: Node, count = 1): TextEdit[] {
  const siblings = first.parent!.children!;
  const index = siblings.indexOf(first);
  const last = siblings[Math.min(index + count, siblings.length) - 1]!;
  const ownComma = commaAfter(text, last);
  const removed = { start: first.offset, end: last.offset + last.length };
  const cuts: Range[] = [removed];
  const previous = siblings[index - 1];
  // The last member has no comma of its own, so the one before it goes.
  const comma = ownComma ?? (previous && commaAfter(text, previous));
  if (comma !== undefined) {
    if (comma >= removed.end && text.slice(removed.end, comma).trim() === '') removed.end = comma + 1;
    else cuts.push({ start: comma, end: comma + 1 });
  }
  const restOfLine = matchAt(/[ \t]*\r?\n/y, text, removed.end)?.[0];
  // Looked for only at a line's end, or each removal from one huge line would scan all of it.
  const lineStart = restOfLine === undefined ? 0 : startOfLine(text, removed.start);
  if (restOfLine !== undefined && text.slice(lineStart, removed.start).trim() === '') {
    removed.start = lineStart;
    removed.end += restOfLine.length;
  } else if (ownComma !== undefined) {
    removed.end += matchAt(/[ \t]*/y, text, removed.end)![0].length;
  } else if (previous) {
    while (text[removed.start - 1] === ' ') removed.start--;
  }
  return cuts.map((cut) => ({ ...cut, text: '' }));
}

interface Member {
  prefix: string;
  value: JsonLike;
}

function insertMembers(json: JsonDocument, container: Node, index: number, members: Member[]): TextEdit[] {
  const { text } = json;
  const siblings = container.children!;
  const previous = siblings[index - 1];
  const neighbour = previous ?? siblings[0];
  if (!neighbour) return fillEmpty(json, container, members);

  const layout = layoutAt(json, neighbour.offset);
  const multiline = text.slice(container.offset, siblings[0]!.offset).includes('\n');
  if (!multiline && outgrowsItsLine(json, container, members)) return breakOpen(json, container, index, members);
  const gap = multiline ? layout.newline + layout.margin : ' ';
  const print = (value: JsonLike): string => (multiline ? printPretty(value, layout) : printSpaced(value));
  const printed = members.map(({ prefix, value }) => gap + prefix + print(value)).join(',');
  if (!previous) {
    if (multiline) return [insertion(afterLineComment(text, container.offset + 1), `${printed},`)];
    return [insertion(neighbour.offset, `${printed.trimStart()}, `)];
  }
  const end = previous.offset + previous.length;
  const comma = commaAfter(text, previous);
  const after = comma === undefined ? end : comma + 1;
  const at = multiline ? afterLineComment(text, after) : after;
  return comma === undefined ? [insertion(end, ','), insertion(at, printed)] : [insertion(at, `${printed},`)];
}

/** A file that is all on one line stays so. */
function outgrowsItsLine({ text }: JsonDocument, container: Node, members: Member[]): boolean {
  const written = text.slice(container.offset, container.offset + container.length);
  const added = members.map(({ prefix, value }) => prefix + printSpaced(value)).join(', ');
  return written.length + added.length > INLINE_WIDTH && !/\n|\/\*/.test(written) && text.trim().includes('\n');
}

/** Gives each member of a one-line container a line of its own, the new ones too. */
function breakOpen(json: JsonDocument, container: Node, index: number, members: Member[]): TextEdit[] {
  const { lines, lineStart, closing } = layOutInside(json, container, members);
  const siblings = container.children!;
  const last = container.offset + container.length - 1;
  return [...siblings, undefined].map((next, i) => {
    const previous = siblings[i - 1];
    const parts = [...(i === index ? lines : []), ...(next ? [lineStart] : [])];
    const text = (previous && parts.length > 0 ? ',' : '') + parts.join(',') + (next ? '' : closing);
    return {
      start: previous ? previous.offset + previous.length : container.offset + 1,
      end: next?.offset ?? last,
      text,
    };
  });
}

function fillEmpty(json: JsonDocument, container: Node, members: Member[]): TextEdit[] {
  const { lines, closing } = layOutInside(json, container, members);
  const end = container.offset + container.length - 1;
  const start = container.offset + json.text.slice(container.offset, end).trimEnd().length;
  return [{ start, end, text: lines.join(',') + closing }];
}

/** Each of `lines` begins with `lineStart`, and `closing` leads to the closing bracket. */
function layOutInside(
  json: JsonDocument,
  container: Node,
  members: Member[],
): { lines: string[]; lineStart: string; closing: string } {
  const outer = layoutAt(json, container.offset);
  const inner = { ...outer, margin: outer.margin + outer.indent };
  const lineStart = inner.newline + inner.margin;
  const lines = members.map(({ prefix, value }) => lineStart + prefix + printPretty(value, inner));
  return { lines, lineStart, closing: outer.newline + outer.margin };
}

function layoutAt({ text }: JsonDocument, offset: number): Layout {
  return {
    indent: /\n([ \t]+)["{[]/.exec(text)?.[1] ?? '  ',
    newline: /\r?\n/.exec(text)?.[0] ?? '\n',
    margin: matchAt(/[ \t]*/y, text, startOfLine(text, offset))![0],
  };
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(node.offset + node.length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** A comment at the end of a line belongs to what is on that line, so new members go after it. */
function afterLineComment(text: string, offset: number): number {
  return (
    offset +
    (matchAt(/[ \t]*(?:\/\/[^\r\n]*|\/\*(?:(?!\*\/)[^\r\n])*\*\/(?=[ \t]*\r?\n))/y, text, offset)?.[0].length ?? 0)
  );
}

function startOfLine(text: string, offset: number): number {
  return text.lastIndexOf('\n', offset - 1) + 1;
}

function insertion(offset: number, text: string): TextEdit {
  return { start: offset, end: offset, text };
}

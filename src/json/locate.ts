import { findNodeAtOffset, getNodePath, type Node } from 'jsonc-parser';
import { memoize } from '../common/memo';
import type { JsonDocument, Range } from './parse';
import type { Path } from './path';
import { countAtOrBelow } from '../common/sorted';

/** A document whose values are written in other documents, or at other paths. All of them count offsets in its text. */
export interface CompositeDocument extends JsonDocument {
  locate(path: Path): { json: JsonDocument; path: Path };
}

/** The plain document that a path's value is written in, and the path there. */
function whereWritten(json: JsonDocument | CompositeDocument, path: Path): { json: JsonDocument; path: Path } {
  if (!('locate' in json)) return { json, path };
  const located = json.locate(path);
  return whereWritten(located.json, located.path);
}

export function nodeAt(document: JsonDocument, wanted: Path): Node | undefined {
  const { json, path } = whereWritten(document, wanted);
  let node = json.tree;
  for (const step of path) node = node && childOf(node, step);
  return node;
}

export function rangeOfNode(node: Node): Range {
  return { start: node.offset, end: node.offset + node.length };
}

/** The value's range or, if there is no such value, that of its nearest ancestor. */
export function rangeOf(json: JsonDocument, path: Path): Range {
  const node = nodeAt(json, path);
  if (node) return rangeOfNode(node);
  return path.length > 0 ? rangeOf(json, path.slice(0, -1)) : { start: 0, end: 0 };
}

/** The range of the key that holds the value, quotes included. A value with no key gives its own range. */
export function keyRangeOf(json: JsonDocument, path: Path): Range {
  const parent = nodeAt(json, path)?.parent;
  return parent?.type === 'property' ? rangeOfNode(parent.children![0]!) : rangeOf(json, path);
}

/** Where part of a string's value is written, allowing for its escapes. Any other value gives its whole range. */
export function rangeInString(json: JsonDocument, path: Path, within: Range): Range {
  const node = nodeAt(json, path);
  if (node?.type !== 'string') return rangeOf(json, path);
  const { decoded, written } = escapesOf(json, node);
  const place = (offset: number): number => {
    const last = countAtOrBelow(decoded, offset) - 1;
    return written[last]! + offset - decoded[last]!;
  };
  return { start: place(within.start), end: place(within.end) };
}

/** What lies at an offset of the text. Inside a string value, `within` is the offset into that value. */
export function pathAt(
  json: JsonDocument,
  offset: number,
): { path: Path; isKey: boolean; within?: number } | undefined {
  const node = json.tree && findNodeAtOffset(json.tree, offset, true);
  if (!node) return undefined;
  const isKey = node.parent?.type === 'property' && node.parent.children![0] === node;
  const path = getNodePath(node);
  if (isKey || node.type !== 'string') return { path, isKey };
  const { decoded, written } = escapesOf(json, node);
  const last = Math.max(0, countAtOrBelow(written, offset) - 1);
  const within = Math.max(0, decoded[last]! + offset - written[last]!);
  return { path, isKey, within: Math.min(within, (decoded[last + 1] ?? Infinity) - 1, (node.value as string).length) };
}

function childOf(node: Node, step: string | number): Node | undefined {
  if (node.type === 'array') return node.children![Number(step)];
  if (node.type !== 'object') return undefined;
  // The last of repeated keys wins, as it does in the value.
  const key = String(step);
  if (node.children!.length > MAX_SEARCHED) return membersOf(node).get(key);
  return node.children!.findLast(({ children }) => children![0]!.value === key && children![1])?.children![1];
}

/** A wider object is indexed, or placing a finding on each of its keys would be quadratic. */
const MAX_SEARCHED = 64;

const membersOf = memoize(
  (node: Node) =>
    new Map(
      node.children!.flatMap(({ children: [key, value] = [] }) => (value ? [[key!.value as string, value]] : [])),
    ),
);

/** Matching offsets in the value and in the text: the string's start, then the end of each escape. */
interface Escapes {
  decoded: number[];
  written: number[];
}

const escapeTables = new WeakMap<Node, Escapes>();

function escapesOf(json: JsonDocument, node: Node): Escapes {
  let escapes = escapeTables.get(node);
  if (escapes) return escapes;
  const start = node.offset + 1;
  escapes = { decoded: [0], written: [start] };
  let extra = 0;
  for (const match of json.text.slice(start, node.offset + node.length).matchAll(/\\(?:u[\da-fA-F]{4}|.)/g)) {
    const end = match.index + match[0].length;
    extra += match[0].length - 1;
    escapes.decoded.push(end - extra);
    escapes.written.push(start + end);
  }
  escapeTables.set(node, escapes);
  return escapes;
}

/** The properties whose key comes again in the same object. Only the later one's value is read. */
export function repeatedKeys(json: JsonDocument): { earlier: Node; later: Node }[] {
  const repeats: { earlier: Node; later: Node }[] = [];
  const visit = ({ type, children = [] }: Node): void => {
    const seen = type === 'object' && children.length > 1 ? new Map<unknown, Node>() : undefined;
    for (const child of children) {
      const earlier = seen?.get(child.children![0]!.value);
      if (earlier) repeats.push({ earlier, later: child });
      seen?.set(child.children![0]!.value, child);
      if (child.children) visit(child);
    }
  };
  if (json.mayRepeatKeys && json.tree) visit(json.tree);
  return repeats;
}

import { keyRangeOf, nodeAt, rangeInString, rangeOfNode } from '../json/locate';
import type { JsonDocument, Range } from '../json/parse';
import type { Path } from '../json/path';
import type { Finding } from './types';

const MAX_UNDERLINE = 200;

/** Where a finding is underlined, and the nearest value on its path that exists. */
export function placeFinding(json: JsonDocument, { path: wanted, at }: Finding): Range & { path: Path } {
  let path = wanted;
  while (path.length > 0 && !nodeAt(json, path)) path = path.slice(0, -1);
  if (typeof at === 'object' && 'text' in at) return { path, start: at.text.start, end: at.text.end };
  if (at === undefined || path !== wanted) return { path, ...briefRange(json, path) };
  return { path, ...(at === 'key' ? keyRangeOf(json, path) : rangeInString(json, path, at.within)) };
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

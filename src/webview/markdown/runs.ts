import type { Code, Image, InlineCode, Nodes, Root, Text } from 'mdast';
import type { Range } from '../../json/parse';

/** A node that shows text. An image does: its description. */
export type Leaf = Text | InlineCode | Code | Image;

/** A stretch of a leaf's text that the same spans cover. */
export interface Run<Span> {
  text: string;
  spans: Span[];
  /** The spans whose last visible text this is, so that their numbers follow it. */
  ending: Span[];
}

/**
 * Lays spans of the Markdown source over the text that is drawn from it. `shift` is the offset of `source` among the
 * spans' offsets. Leaves that no span touches are left out, and a span with no text near it is given back as `stray`.
 */
export function runsOf<Span extends Range>(
  tree: Root,
  source: string,
  shift: number,
  spans: readonly Span[],
): { runs: Map<Leaf, Run<Span>[]>; stray: Span[] } {
  const runs = new Map<Leaf, Run<Span>[]>();
  if (spans.length === 0) return { runs, stray: [] };
  const leaves = leavesOf(tree).map((leaf) => ({ leaf, offsets: sourceOffsets(leaf, source).map((at) => at + shift) }));
  const endsHere = spans.filter(({ end }) => end <= shift + source.length);
  const lastLeafOf = new Map(endsHere.map((span) => [span, leaves.findLast(({ offsets }) => offsets[0]! < span.end)]));
  for (const entry of leaves) {
    const { leaf, offsets } = entry;
    const text = textOf(leaf);
    const indexOf = (offset: number): number => {
      const index = offsets.findIndex((at) => at >= offset);
      return index < 0 ? text.length : index;
    };
    const placed = spans
      .filter((span) => (span.start <= offsets.at(-1)! && span.end > offsets[0]!) || lastLeafOf.get(span) === entry)
      .map((span) => ({ span, from: indexOf(span.start), to: indexOf(span.end) }));
    if (placed.length === 0) continue;
    const cuts = [...new Set([0, text.length, ...placed.flatMap(({ from, to }) => [from, to])])].sort((a, b) => a - b);
    const own = cuts.slice(1).map((end, i): Run<Span> => ({ text: text.slice(cuts[i], end), spans: [], ending: [] }));
    for (const { span, from, to } of placed) {
      const end = cuts.indexOf(to);
      for (const run of own.slice(cuts.indexOf(from), end)) run.spans.push(span);
      if (lastLeafOf.get(span) === entry) own[end - 1]?.ending.push(span);
    }
    runs.set(leaf, own);
  }
  return { runs, stray: endsHere.filter((span) => !lastLeafOf.get(span)) };
}

export function textOf(leaf: Leaf): string {
  return leaf.type === 'image' ? leaf.alt || leaf.url : leaf.value;
}

function leavesOf(node: Nodes): Leaf[] {
  if ('children' in node) return node.children.flatMap(leavesOf);
  const isLeaf = node.type === 'text' || node.type === 'inlineCode' || node.type === 'code' || node.type === 'image';
  return isLeaf && textOf(node) !== '' ? [node] : [];
}

const ENTITY = /&#?\w{1,32};/y;

/** Where each unit of a leaf's text is written. The source also holds escapes, entities, fences and quote marks. */
function sourceOffsets(leaf: Leaf, source: string): number[] {
  const text = textOf(leaf);
  const end = leaf.position!.end.offset!;
  let at = leaf.position!.start.offset!;
  if (leaf.type === 'code' && /^(?:```|~~~)/.test(source.slice(at, at + 3))) at = source.indexOf('\n', at) + 1;
  const offsets: number[] = [];
  while (offsets.length < text.length && at < end) {
    ENTITY.lastIndex = at;
    const entity = leaf.type === 'text' ? ENTITY.exec(source)?.[0] : undefined;
    if (entity && !text.startsWith(entity, offsets.length)) {
      if (text.codePointAt(offsets.length)! > 0xffff) offsets.push(at);
      offsets.push(at);
      at += entity.length;
    } else {
      const wanted = text[offsets.length]!;
      // The parser widens tabs, joins the lines of inline code, and replaces NUL.
      const isReplaced = wanted === ' ' ? /\s/.test(source[at]!) : wanted === '\uFFFD' && source[at] === '\0';
      if (source[at] === wanted || isReplaced) offsets.push(at);
      at++;
    }
  }
  while (offsets.length < text.length) offsets.push(end - 1);
  return offsets;
}

import { useLayoutEffect, useRef } from 'preact/hooks';

type End = [node: Node, offset: number];

/**
 * Keeps what the reader has selected in a block when it gains or loses claims. Marking a claim replaces the text nodes
 * of its sentence, and the browser drops a selection whose nodes are gone.
 */
export function useKeptSelection(block: Element | null, claimCount: number): void {
  const drawn = useRef(claimCount);
  // Asking for the selection may lay out the page, so it is not done for each token that arrives.
  const selection = drawn.current === claimCount ? null : getSelection();
  drawn.current = claimCount;
  const places = block && selection?.isCollapsed === false ? endsOf(selection).map((end) => placeOf(block, end)) : [];
  useLayoutEffect(() => {
    if (!block || !selection || places.every((place) => place === undefined)) return;
    // An end in another block is that block's to put back.
    const [anchor, focus] = endsOf(selection).map((end, i) => endAt(block, places[i]) ?? end);
    selection.setBaseAndExtent(...anchor!, ...focus!);
  });
}

function endsOf({ anchorNode, anchorOffset, focusNode, focusOffset }: Selection): End[] {
  return [
    [anchorNode!, anchorOffset],
    [focusNode!, focusOffset],
  ];
}

/** How many characters of the block come before the end, if it lies in the block. */
function placeOf(block: Element, end: End): number | undefined {
  if (!block.contains(end[0])) return undefined;
  const before = new Range();
  before.setStart(block, 0);
  before.setEnd(...end);
  return proseIn(before.cloneContents()).reduce((sum, { length }) => sum + length, 0);
}

function endAt(block: Element, place: number | undefined): End | undefined {
  if (place === undefined) return undefined;
  let offset = place;
  for (const node of proseIn(block)) {
    if (offset <= node.length) return [node, offset];
    offset -= node.length;
  }
  return undefined;
}

/** Without the numbers of citations, which come and go with the claims. */
function proseIn(parent: Node): Text[] {
  return [...parent.childNodes].flatMap((child) => {
    if (child instanceof Text) return [child];
    return child instanceof Element && child.matches('.citation-numbers') ? [] : proseIn(child);
  });
}

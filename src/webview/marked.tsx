import type { ComponentChild, VNode } from 'preact';
import type { MarkedText } from '../view/types';

interface MarkedProps extends MarkedText {
  class?: string;
  /** Draws each stretch, marked or not. */
  draw?: (text: string) => ComponentChild;
}

/** Text with some ranges highlighted. The ranges may overlap and come in any order. */
export function Marked({ text, marks, class: name, draw = (plain) => plain }: MarkedProps): VNode {
  const pieces: ComponentChild[] = [];
  let drawn = 0;
  for (const { start, end } of marks.toSorted((a, b) => a.start - b.start)) {
    const from = Math.max(start, drawn);
    if (from >= Math.min(end, text.length)) continue;
    pieces.push(draw(text.slice(drawn, from)), <mark class={name}>{draw(text.slice(from, end))}</mark>);
    drawn = end;
  }
  return <>{[...pieces, draw(text.slice(drawn))]}</>;
}

import type { ComponentChild, VNode } from 'preact';
import type { MarkedText } from '../view/types';

/** Text with some ranges highlighted. The ranges may overlap and come in any order. */
export function Marked({ text, marks, class: name }: MarkedText & { class?: string }): VNode {
  const pieces: ComponentChild[] = [];
  let drawn = 0;
  for (const { start, end } of marks.toSorted((a, b) => a.start - b.start)) {
    const from = Math.max(start, drawn);
    if (from >= Math.min(end, text.length)) continue;
    pieces.push(text.slice(drawn, from), <mark class={name}>{text.slice(from, end)}</mark>);
    drawn = end;
  }
  return (
    <>
      {pieces}
      {text.slice(drawn)}
    </>
  );
}

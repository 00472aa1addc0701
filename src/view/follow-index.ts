/**
 * Where the item at `index` is after its list has changed, or `undefined` if it is gone. Equal items are common in a
 * chat ("Yes", "Go on"), so an item is known by its surroundings as well as by its key.
 */
export function followIndex(before: string[], index: number, after: string[]): number | undefined {
  const { head, tail } = unchangedEnds(before, after);
  if (index < head) return index;
  if (index >= before.length - tail) return index + after.length - before.length;
  const equals = [...after.keys()].slice(head, after.length - tail).filter((at) => after[at] === before[index]);
  // With no equal, an item in the same place of an equally long list has been edited.
  if (equals.length === 0) return before.length === after.length ? index : undefined;
  const neighboursKept = (at: number): number =>
    [-1, 1].filter((step) => after[at + step] === before[index + step]).length;
  return equals.sort((a, b) => neighboursKept(b) - neighboursKept(a) || Math.abs(a - index) - Math.abs(b - index))[0];
}

/** How many items are the same at the start, and how many others at the end. */
function unchangedEnds(before: string[], after: string[]): { head: number; tail: number } {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  // Where both ends could claim an item, the longer one does. In a tie, a chat grew at its end or lost an early turn.
  const isTailFirst = tail > head || (tail === head && after.length < before.length);
  return isTailFirst ? { head: Math.min(head, most - tail), tail } : { head, tail: Math.min(tail, most - head) };
}

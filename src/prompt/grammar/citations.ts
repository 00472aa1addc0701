import { anyOf, noneOf, wholeNumbers, type Rules } from './rules';

/**
 * A rule for text in which every citation tag is well formed and names a source that exists. `sizes` has the number
 * of items in each group. It demands no tag: a model that is made to cite would cite a source for "I do not know".
 */
export function citedTextRule(rules: Rules, sizes: ReadonlyMap<number, number>): string {
  const groups = [...sizes].flatMap(([group, size]) => {
    if (size === 0) return [];
    const item = rules.add('item', wholeNumbers(0, size - 1));
    return `"${group}:[" ${item} ("," " "? ${item}){0,9} "]"`;
  });
  const sources = rules.add('sources', anyOf(groups));
  // `<` may begin anything but a tag, so `<code>` and `a < b` can still be written.
  const afterCo = '[a-z]';
  const notTag = anyOf([noneOf('<c/'), `"/" ${noneOf('<c')}`, `"/"? "c" (${noneOf('<o')} | "o" ${afterCo})`]);
  const plain = rules.define('plain', `[^<] | "<"+ ${notTag}`);
  const citation = rules.define('citation', `"<co>" ${plain}+ "</co: " ${sources} ("," " "? ${sources}){0,9} ">"`);
  return `(${plain} | ${citation})*`;
}

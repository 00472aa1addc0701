/** `1:[2]` in a tag: item 2 of group 1. */
export interface SourceRef {
  group: number;
  item: number;
}

const LIST = /^(?:\s*\d+\s*:\s*\[[\d\s,]*\]\s*(?:,|$))+$/;

/** Reads `0:[1,2],1:[0]`. Gives `undefined` for anything else, and for a list that names nothing. */
export function parseRefs(text: string): SourceRef[] | undefined {
  if (!LIST.test(text)) return undefined;
  const refs: SourceRef[] = [];
  let group: number | undefined;
  let number: number | undefined;
  for (let i = 0; i < text.length; i++) {
    const digit = text.charCodeAt(i) - 48;
    if (digit >= 0 && digit <= 9) {
      number = (number ?? 0) * 10 + digit;
      continue;
    }
    if (number !== undefined && group !== undefined) refs.push({ group, item: number });
    group = text[i] === ']' ? undefined : (group ?? number);
    number = undefined;
  }
  return refs.length > 0 ? refs : undefined;
}

export function printRefs(refs: readonly SourceRef[]): string {
  const groups = new Map<number, Set<number>>();
  for (const { group, item } of refs) groups.set(group, (groups.get(group) ?? new Set<number>()).add(item));
  return [...groups].map(([group, items]) => `${group}:[${[...items].join()}]`).join();
}

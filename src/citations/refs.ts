/** `1:[2]` in a tag: item 2 of group 1. */
export interface SourceRef {
  group: number;
  item: number;
}

const GROUP = /\s*(\d+)\s*:\s*\[([\d\s,]*)\]\s*(?:,|$)/y;

/** Reads `0:[1,2],1:[0]`. Gives `undefined` for anything else, and for a list that names nothing. */
export function parseRefs(text: string): SourceRef[] | undefined {
  const refs: SourceRef[] = [];
  for (GROUP.lastIndex = 0; GROUP.lastIndex < text.length;) {
    const match = GROUP.exec(text);
    if (!match) return undefined;
    for (const item of match[2]!.match(/\d+/g) ?? []) refs.push({ group: Number(match[1]), item: Number(item) });
  }
  return refs.length > 0 ? refs : undefined;
}

export function printRefs(refs: readonly SourceRef[]): string {
  const groups = new Map<number, Set<number>>();
  for (const { group, item } of refs) groups.set(group, (groups.get(group) ?? new Set<number>()).add(item));
  return [...groups].map(([group, items]) => `${group}:[${[...items].join()}]`).join();
}

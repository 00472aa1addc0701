import { getNodePath, type Node } from 'jsonc-parser';
import { removeMembers } from '../../json/edit';
import { rangeOfNode } from '../../json/locate';
import type { JsonDocument } from '../../json/parse';
import type { Rule } from '../types';
import { quote } from '../wording';

export const repeatedKey: Rule = {
  id: 'repeated-key',
  severity: 'warning',
  summary: 'An object has the same key twice.',
  explanation: 'Only the last value counts, here and in most other programs, so the earlier one is silently lost.',
  example: '{"model": "a", "model": "b", "messages": []}',
  reads: 'text',
  *check({ json }) {
    if (!json.mayRepeatKeys) return;
    for (const { earlier, later } of repeatedKeys(json)) {
      const [key, lost] = earlier.children!;
      const path = getNodePath(later.children![0]!);
      const textOf = (node: Node | undefined): string => json.text.slice(node?.offset, node && rangeOfNode(node).end);
      // Dropping a different value would keep the meaning, but lose what the user may have wanted.
      const safe = textOf(lost) === textOf(later.children![1]);
      yield {
        path,
        at: { text: rangeOfNode(later.children![0]!) },
        message: `${quote(key!.value as string)} is repeated, and only its last value counts. Remove one of them.`,
        fixes: [
          { title: 'Remove the earlier one', safe, edits: () => removeMembers(json, earlier) },
          { title: 'Remove this one', safe: false, edits: () => removeMembers(json, later) },
        ],
      };
    }
  },
};

function repeatedKeys({ tree }: JsonDocument): { earlier: Node; later: Node }[] {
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
  if (tree) visit(tree);
  return repeats;
}

import { getNodePath, type Node } from 'jsonc-parser';
import { removeMembers } from '../../json/edit';
import { rangeOfNode, repeatedKeys } from '../../json/locate';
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

import { findNodeAtOffset } from 'jsonc-parser';
import { pathAt, rangeOfNode } from '../../json/locate';
import type { Fix, Rule } from '../types';

const CAUSES = [
  ['```', 'This is a Markdown code fence. Remove it, and keep only the JSON.'],
  ['#', 'A comment starts with //, not with #.'],
] as const;

export const invalidJson: Rule = {
  id: 'invalid-json',
  severity: 'error',
  summary: 'The file is not valid JSON.',
  explanation:
    'Comments and trailing commas are allowed; the rest must be JSON. Until the text parses, nothing else is ' +
    'checked but pasted keys. Only the first fault is shown, since those after it usually follow from it.',
  example: '{"messages": [{"role": "user" "content": "Hello"}]}',
  *check({ json }) {
    for (const { start, end, message: general } of json.problems) {
      const message = CAUSES.find(([sign]) => json.text.startsWith(sign, start))?.[1] ?? general;
      const lacksComma = message.startsWith('A comma is missing');
      const path = pathAt(json, start)?.path ?? [];
      yield { path, at: { text: { start, end } }, message, fixes: lacksComma ? [addComma(start)] : [] };
      // Later errors are shown only after a missing comma. After any other, the parser may be lost and report false
      // ones.
      if (!lacksComma) return;
    }
  },
};

function addComma(before: number): Fix {
  return {
    title: 'Add the comma',
    safe: false,
    edits(json) {
      const container = json.tree && findNodeAtOffset(json.tree, before - 1);
      const previous = container?.children?.findLast(({ offset }) => offset < before) ?? container;
      const value = previous?.type === 'property' ? previous.children!.at(-1) : previous;
      const at = value ? Math.min(rangeOfNode(value).end, before) : before;
      return [{ start: at, end: at, text: ',' }];
    },
  };
}

import { printAsText } from '../../json/print';
import { changeTo } from '../fixes';
import { objectsIn, topOf } from '../placed';
import type { Rule } from '../types';
import { quote } from '../wording';

export const repeatedTestName: Rule = {
  id: 'repeated-test-name',
  severity: 'error',
  summary: 'Two cases, or two variants, have the same name.',
  explanation: 'Reports, filters and recordings know a test by its name.',
  example: {
    messages: [],
    expect: { calls: [] },
    cases: [
      { name: 'greeting', user: 'Hi' },
      { name: 'greeting', user: 'Hello' },
    ],
  },
  readsWholeFile: true,
  *check({ chat }) {
    for (const key of ['cases', 'variants']) {
      const named = objectsIn(topOf(chat), key).filter(({ keys }) => keys.has('name'));
      const names = named.map(({ keys }) => printAsText(keys.get('name')!));
      const taken = new Set(names);
      const uses = new Map<string, number>();
      for (const [i, written] of names.entries()) {
        const use = (uses.get(written) ?? 0) + 1;
        uses.set(written, use);
        if (use === 1) continue;
        const path = [...named[i]!.path, 'name'];
        const numbered = `${written} (${use})`;
        const message = `An earlier one of "${key}" is also named ${quote(written)}. Give each a name of its own.`;
        yield { path, message, fixes: taken.has(numbered) ? [] : [changeTo(path, numbered)] };
      }
    }
  },
};

import type { Message } from '../../chat/types';
import { printRefs } from '../../citations/refs';
import { citedKey } from '../../citations/resolve';
import { retarget } from '../../citations/retarget';
import { hashOfSource } from '../../citations/sources';
import type { TextEdit } from '../../json/edit';
import { citationsIn, placeOfCitation } from '../citations';
import { answer, question } from '../examples';
import { changeTo } from '../fixes';
import type { Fix, Rule } from '../types';

export const movedCitation: Rule = {
  id: 'moved-citation',
  severity: 'warning',
  summary: 'A cited source has moved or changed since the run.',
  explanation:
    'A run saves a short hash of each cited item in `meta.cited`. If the item is now elsewhere, clicks follow it, ' +
    'and the fix renumbers the tag. If it is nowhere, it has been edited, and the answer may no longer rest on ' +
    'it.',
  example: {
    documents: ['Sun in Rome.', 'Rain in Oslo.'],
    messages: [question, { ...answer('It is <co>raining</co: 0:[0]>.'), meta: { cited: { '0:0': 'a03f7629' } } }],
  },
  reads: 'citations',
  *check(context) {
    const fixes = new Map<Message, Fix>();
    for (const citation of citationsIn(context.chat)) {
      const { message, targets } = citation;
      const moved = targets.find(({ state }) => state === 'moved');
      const changed = targets.find(({ state }) => state === 'changed');
      if (moved) {
        const edits = (): TextEdit[] =>
          retarget(context, message, { source: (source) => [source], missing: (ref) => ref });
        if (!fixes.has(message)) fixes.set(message, { title: "Renumber this message's citations", safe: true, edits });
        const text = `The source cited as ${printRefs([moved.ref!])} is now ${printRefs([moved.source!])}. Renumber the citation.`;
        yield { ...placeOfCitation(citation), message: text, fixes: [fixes.get(message)!] };
      } else if (changed) {
        const accept = changeTo(
          [...message.path, 'meta', 'cited', citedKey(changed.ref!)],
          hashOfSource(changed.source!),
          'Accept the source as it is now',
        );
        const text = `The source ${printRefs([changed.ref!])} has changed since it was cited. Check that it still says this, or run again.`;
        yield { ...placeOfCitation(citation), message: text, fixes: [accept] };
      }
    }
  },
};

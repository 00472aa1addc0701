import type { Chat } from '../../chat/types';
import type { SourceRef } from '../../citations/refs';
import { sourceGroups } from '../../citations/sources';
import { citationsIn, dropReferences, placeOfCitation } from '../citations';
import { answer, question } from '../examples';
import type { Rule } from '../types';

export const danglingCitation: Rule = {
  id: 'dangling-citation',
  severity: 'error',
  summary: 'A citation points at a source that does not exist.',
  explanation:
    'The first number is a group: the documents, if there are any, then each call in order. The bracket lists ' +
    'items of that group. Both count from 0. A mark such as `[1]` names a source by its id or label, or else counts from 1.',
  example: { documents: ['Rain in Oslo.'], messages: [question, answer('It is <co>raining</co: 0:[1]>.')] },
  reads: 'citations',
  *check({ chat }) {
    for (const citation of citationsIn(chat)) {
      const missing = citation.targets.find(({ state }) => state === 'missing');
      if (!missing) continue;
      const label = citation.mark?.labels[citation.targets.indexOf(missing)];
      const why = label === undefined ? whyMissing(chat, missing.ref) : `No source has the number or id [${label}].`;
      const message = `${why} Point the citation at a source that exists, or remove it.`;
      yield { ...placeOfCitation(citation), message, fixes: dropReferences(citation, 'missing') };
    }
  },
};

function whyMissing(chat: Chat, ref: SourceRef | undefined): string {
  if (!ref) return 'No document or result has the id that this citation names.';
  const groups = sourceGroups(chat);
  const size = groups[ref.group]?.length;
  if (groups.length === 0) return 'There are no documents or results to cite.';
  if (size === undefined) return `There is no group ${ref.group}; the last is ${groups.length - 1}.`;
  return `Group ${ref.group} has ${size === 0 ? 'no items' : `no item ${ref.item}; its last is ${size - 1}`}.`;
}

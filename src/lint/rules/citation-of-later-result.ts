import { printRefs } from '../../citations/refs';
import { citationsIn, dropReferences, placeOfCitation } from '../citations';
import { answer, calling, question, result } from '../examples';
import type { Rule } from '../types';

export const citationOfLaterResult: Rule = {
  id: 'citation-of-later-result',
  severity: 'error',
  summary: 'A citation points at a result that comes after it.',
  explanation:
    "The model had not seen that result when it wrote the text. The group's number is usually off by one: the " +
    'documents, if there are any, are group 0.',
  example: { messages: [question, answer('It is <co>raining</co: 0:[0]>.'), question, calling(), result()] },
  reads: 'citations',
  *check({ chat }) {
    for (const citation of citationsIn(chat)) {
      const later = citation.targets.find(({ state }) => state === 'later');
      if (!later) continue;
      const message = `${printRefs([later.ref!])} is a result that comes after this text. Cite an earlier source, or remove the citation.`;
      yield { ...placeOfCitation(citation), message, fixes: dropReferences(citation, 'later') };
    }
  },
};

import { printStatement } from '../../citations/statements';
import { checkCitation } from '../../citations/support';
import { citationsIn, placeOfCitedText } from '../citations';
import type { Rule } from '../types';
import { quote } from '../wording';

export const unsupportedCitation: Rule = {
  id: 'unsupported-citation',
  severity: 'warning',
  summary: 'A cited source says otherwise than the text that cites it.',
  explanation: `The source negates the cited words, gives the figure in another unit, or gives it to another row than
the one that the sentence names. Only words are compared here, so a paraphrase is never reported. For those, run
\`chatfile citations --judge\`.`,
  example: {
    documents: [{ id: 'T1001', status: 'Unpaid' }],
    messages: [
      { role: 'user', content: 'Has T1001 been paid?' },
      { role: 'assistant', content: 'Its status is <co>Paid</co: 0:[0]>.' },
    ],
  },
  reads: 'citations',
  *check({ chat }) {
    for (const citation of citationsIn(chat)) {
      const { support, statements } = checkCitation(citation);
      if (support !== 'unsupported') continue;
      const said = statements[0]
        ? `says otherwise: ${quote(printStatement(statements[0]))}`
        : 'has this figure in another unit';
      yield { ...placeOfCitedText(citation), message: `The cited source ${said}.` };
    }
  },
};

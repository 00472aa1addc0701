import { claimOfCitation } from '../../citations/claims';
import { printStatement } from '../../citations/statements';
import { checkCitation } from '../../citations/support';
import { verdictOn } from '../../citations/verdicts';
import { citationsIn, placeOfCitedText } from '../citations';
import type { Rule } from '../types';
import { quote } from '../wording';

export const unsupportedCitation: Rule = {
  id: 'unsupported-citation',
  severity: 'warning',
  summary: 'A cited source says otherwise than the text that cites it.',
  explanation: `The source negates the cited words, gives the figure in another unit, or gives it to another row than
the one that the sentence names. A paraphrase is reported only once a judge has failed it, which
\`chatfile citations --judge\` asks for. Checking a file never asks the judge.`,
  example: {
    documents: [{ id: 'T1001', status: 'Unpaid' }],
    messages: [
      { role: 'user', content: 'Has T1001 been paid?' },
      { role: 'assistant', content: 'Its status is <co>Paid</co: 0:[0]>.' },
    ],
  },
  reads: 'citations',
  *check({ chat, verdicts }) {
    for (const citation of citationsIn(chat)) {
      const { support, statements } = checkCitation(citation);
      const kept = support === 'unknown' && verdicts ? verdictOn(claimOfCitation(chat, citation), verdicts) : undefined;
      if (kept?.support === 'unsupported') {
        const reason = kept.reason ? `: ${quote(kept.reason)}` : '';
        yield {
          ...placeOfCitedText(citation),
          message: `The judge found that the cited source does not support this${reason}.`,
        };
      }
      if (support !== 'unsupported') continue;
      const said = statements[0]
        ? `says otherwise: ${quote(printStatement(statements[0]))}`
        : 'has this figure in another unit';
      yield { ...placeOfCitedText(citation), message: `The cited source ${said}.` };
    }
  },
};

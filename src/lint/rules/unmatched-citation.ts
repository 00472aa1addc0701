import type { ChatFile } from '../../chat/read';
import { betterSources } from '../../citations/better-sources';
import { claimOfCitation } from '../../citations/claims';
import { printRefs } from '../../citations/refs';
import type { Citation } from '../../citations/resolve';
import { repointCitation } from '../../citations/retarget';
import { sourceTitle } from '../../citations/source-text';
import { checkCitation } from '../../citations/support';
import { verdictOn } from '../../citations/verdicts';
import { citationsIn, placeOfCitedText } from '../citations';
import type { Fix, Rule } from '../types';
import { quote } from '../wording';

const MAX_FIXES = 3;

export const unmatchedCitation: Rule = {
  id: 'unmatched-citation',
  severity: 'warning',
  summary: 'A cited span states a figure, date or id that is in none of its sources.',
  explanation: `The check compares words and figures, not meaning. The figure may be a sum, a rounding or a conversion
that is quite right; it may come from another source; or the model may have made it up. If another source holds it, a
fix points the citation there. If it was worked out, run \`chatfile citations --judge\`: a figure that the judge has
cleared is not reported.`,
  example: {
    documents: [{ text: 'Delivery takes 3 days.' }, { text: 'Returns are accepted for 30 days.' }],
    messages: [
      { role: 'user', content: 'How long do I have to send it back?' },
      { role: 'assistant', content: 'You have <co>30 days</co: 0:[0]>.' },
    ],
  },
  reads: 'citations',
  *check(file) {
    for (const citation of citationsIn(file.chat)) {
      const { support, missing } = checkCitation(citation);
      if (support !== 'unmatched') continue;
      if (verdictOn(claimOfCitation(file.chat, citation), file.verdicts).support === 'supported') continue;
      const quoted = [...new Set(missing.map(({ text }) => quote(text)))];
      const sources = citation.targets.length > 1 ? 'sources' : 'source';
      yield {
        ...placeOfCitedText(citation),
        message: `${quoted.join(', ')} ${quoted.length > 1 ? 'were' : 'was'} not found in the cited ${sources}.`,
        fixes: citation.mark ? [] : fixesFor(file, citation),
      };
    }
  },
};

function fixesFor(file: ChatFile, citation: Citation): Fix[] {
  return betterSources(file.chat, citation, MAX_FIXES).map((sources) => {
    const holder = sources.at(-1)!;
    const title = sourceTitle(holder);
    const name = printRefs([holder]) + (title ? ` (${title})` : '');
    return {
      title: sources.length > 1 ? `Cite ${name} too` : `Cite ${name} instead`,
      safe: false,
      edits: () => repointCitation(file, citation, sources),
    };
  });
}

import { finalAnswer } from '../chat/progress';
import { citationsOf, citedPassages, type Citation } from '../citations/resolve';
import { citedSources, supportOf } from '../citations/support';
import { eachText, quote, type Mismatch } from './check';
import { answerOf, type Transcript } from './transcript';

export const checkCited = eachText(
  (text, run) => !citedStretches(run).some((cited) => cited.includes(text)) && `${quote(text)} is not cited.`,
  listCited,
);

/** The stretches of the answer that lie in resolved citations. Neighbours are joined, since overlaps are stored split. */
function citedStretches({ chat }: Pick<Transcript, 'chat'>): string[] {
  const answer = finalAnswer(chat);
  return (answer ? citedPassages(chat, answer) : []).flatMap(({ passage, text, citations }) => {
    const stretches: { start: number; end: number }[] = [];
    for (const { start, end } of citations.filter(
      (citation) => passage.kind === 'content' && citedSources(citation).length > 0,
    )) {
      const last = stretches.at(-1);
      if (last && start <= last.end) last.end = Math.max(last.end, end);
      else stretches.push({ start, end });
    }
    return stretches.map(({ start, end }) => text.slice(start, end));
  });
}

function listCited(run: Transcript): string {
  return citedStretches(run).map(quote).join(', ') || 'no citation';
}

export function checkGrounded({ chat }: Pick<Transcript, 'chat'>): Mismatch[] {
  const answer = finalAnswer(chat);
  const citations = citationsOf(chat, answer ? [answer] : []).filter(({ passage }) => passage.kind === 'content');
  if (citations.length === 0)
    return [{ path: [], message: 'The answer cites nothing.', expected: 'citations', actual: answerOf({ chat }) }];
  const isDoubtful = (citation: Citation): boolean => ['unmatched', 'dangling'].includes(supportOf(citation));
  const actual = citations
    .filter(isDoubtful)
    .map((citation) => `${quote(citation.text)} is ${supportOf(citation)}`)
    .join('\n');
  return actual
    ? [{ path: [], message: 'The answer is not grounded.', expected: 'no unmatched or dangling citation', actual }]
    : [];
}

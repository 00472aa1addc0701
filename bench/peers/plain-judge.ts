// The obvious way to ask a small model about a claim, as a measure for our own time: the source's closest sentences up to a
// fixed length, and one question. With SmolLM3-3B it got 76% of 108 claims right, in 13 s each on two cores with AVX2.
import { evidenceFor, type Claim } from '../../src/citations/claims';
import { sourceText } from '../../src/citations/source-text';
import type { Question } from '../../src/judge/judge';

const MOST_CHARACTERS = { spaced: 1300, chinese: 330 };

export function plainQuestionAbout(claim: Claim): Question {
  let room = /\p{sc=Han}/u.test(claim.text) ? MOST_CHARACTERS.chinese : MOST_CHARACTERS.spaced;
  const fitting = evidenceFor(claim, 60)
    .flatMap(({ statements }) => statements)
    .filter(({ start, end }) => {
      const fits = end - start <= room;
      if (fits) room -= end - start;
      return fits;
    });
  const { text } = sourceText(claim.sources[0]!);
  const sentences = fitting.sort((a, b) => a.start - b.start).map(({ start, end }) => text.slice(start, end));
  const texts = { Document: sentences.join(' '), Claim: claim.text };
  const brief = () => ({ texts, question: 'Is the claim supported by the document?', doubt: 0 });
  return { statement: claim.text, instruction: '', data: () => texts, brief };
}

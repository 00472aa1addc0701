import { basisOf, checkClaim, sentenceOf, type Claim } from '../citations/claims';
import { termIndexOf, termsIn } from '../citations/evidence';
import type { BriefQuestion, Question } from './judge';
import { passagesFor } from './passages';

const INSTRUCTION = [
  'You check one claim against passages from its sources. If there is a "sentence", the claim is a part of it and means ' +
    'what it means there.',
  'Set "pass" to true if the passages state or plainly imply all that the claim says, in whatever words or language. ' +
    'Set it to false if they say otherwise, or leave a part of it unsaid. Use no knowledge of your own.',
  'A figure under "not_in_passages" passes only if it is a right sum, difference, count, rounding or conversion of figures in them.',
].join('\n\n');

/** A hosted judge reads this much in well under a second. */
const PASSAGE_TOKENS = 2000;

/** A model on this machine takes time by the token, so it gets only the passages that it needs. */
const BRIEF_TOKENS = { least: 100, most: 300 };

/**
 * A small model often passes a claim of which the source states only a part. So it must be surer of a claim that has
 * fewer of its words in the sources. The doubt has a ceiling, so that a translation or a right sum can still pass.
 * The numbers were chosen on the tuning half of `bench/claim-judge.bench.ts`.
 */
const DOUBT = { belowShare: 0.75, perShare: 8, most: 2.5 };

/** The claim with its sentence, and the parts of its sources that matter. */
export function questionAbout(claim: Claim): Question {
  const sentence = sentenceOf(claim);
  const missing = checkClaim(claim).missing.map(({ text }) => text);
  const data = {
    passages: passagesFor(claim, PASSAGE_TOKENS),
    sentence: sentence === claim.text ? undefined : sentence,
    claim: claim.text,
    not_in_passages: missing.length > 0 ? missing : undefined,
  };
  return { statement: claim.text, instruction: INSTRUCTION, data, brief: () => briefQuestionAbout(claim) };
}

/** A small model cannot keep a span apart from the rest of its sentence, so it is asked about the whole sentence. */
function briefQuestionAbout(claim: Claim): BriefQuestion {
  const sentence = sentenceOf(claim);
  const document = passagesFor(claim, BRIEF_TOKENS.least, BRIEF_TOKENS.most).join('\n');
  return {
    texts: { Document: document, Claim: sentence },
    question: 'Is everything in the claim supported by the document?',
    doubt: doubtAbout(claim),
  };
}

function doubtAbout(claim: Claim): number {
  if (checkClaim(claim).missing.length > 0) return DOUBT.most;
  const terms = termsIn(claim.text);
  const found = terms.filter((term) => basisOf(claim).some((source) => termIndexOf(source).has(term)));
  const share = found.length / (terms.length || 1);
  return Math.min(DOUBT.most, Math.max(0, DOUBT.perShare * (DOUBT.belowShare - share)));
}

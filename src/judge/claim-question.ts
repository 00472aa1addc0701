import { checkClaim, sentenceOf, type Claim } from '../citations/claims';
import { keyOfClaim } from '../citations/verdicts';
import { printJson } from '../json/print';
import type { JsonLike } from '../json/value';
import { doubtAbout } from './doubt';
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

/** The claim with its sentence, and the parts of its sources that matter. */
export function questionAbout(claim: Claim): Question {
  return {
    statement: claim.text,
    claim: keyOfClaim(claim),
    instruction: INSTRUCTION,
    data: () => dataAbout(claim),
    brief: () => briefQuestionAbout(claim),
  };
}

function dataAbout(claim: Claim): JsonLike {
  const sentence = sentenceOf(claim);
  const missing = checkClaim(claim).missing.map(({ text }) => text);
  return {
    passages: passagesFor(claim, PASSAGE_TOKENS),
    sentence: sentence === claim.text ? undefined : sentence,
    claim: claim.text,
    not_in_passages: missing.length > 0 ? missing : undefined,
  };
}

function briefQuestionAbout(claim: Claim): BriefQuestion {
  const Document = passagesFor(claim, BRIEF_TOKENS.least, BRIEF_TOKENS.most).join('\n---\n');
  const { leadIn = '', before, after } = claim.around;
  const isWholeSentence = !/\p{L}/u.test(leadIn + before + after);
  // The rest of a sentence may rest on other sources, so the question names the part that rests on these.
  const subject = isWholeSentence ? 'everything in the claim' : `what the claim says about ${printJson(claim.text)}`;
  return {
    texts: { Document, Claim: isWholeSentence ? claim.text : sentenceOf(claim) },
    question: `Is ${subject} supported by the document?`,
    doubt: doubtAbout(claim, Document),
  };
}

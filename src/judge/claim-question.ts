import { checkClaim, sentenceOf, type Claim } from '../citations/claims';
import type { JsonLike } from '../json/value';
import type { BriefQuestion, Question } from './judge';
import { passagesFor, roughTokens } from './passages';

const INSTRUCTION = [
  'You check one claim against passages from its sources. If there is a "sentence", the claim is a part of it and means ' +
    'what it means there.',
  'Set "pass" to true if the passages state or plainly imply all that the claim says, in whatever words or language. ' +
    'Set it to false if they say otherwise, or leave a part of it unsaid. Use no knowledge of your own.',
  'A figure under "not_in_passages" passes only if it is a right sum, difference, count, rounding or conversion of figures in them.',
].join('\n\n');

/** A hosted judge reads this much in well under a second. */
const PASSAGE_TOKENS = 2000;

const BRIEF_INSTRUCTION =
  'Is the claim consistent with the source? The source is an excerpt, and the claim may reword or shorten it. Pass a ' +
  'claim whose facts the source gives. Fail a claim that changes a fact, says the opposite, or adds a fact.';

/** A small model follows examples better than rules. They are the same for every claim, so it reads them once. */
const EXAMPLES: BriefQuestion['examples'] = [
  {
    data: {
      source: 'Okafor, 31, signed for Lyon on Monday after six years at Porto.',
      claim: 'He later left Porto and joined the French club Lyon.',
    },
    pass: true,
  },
  {
    data: {
      source: 'Our planner saves teams time, and setup is free. Shall we talk on Friday?',
      claim: 'The firm offers a planner that saves time, with paid setup, and suggests a call.',
    },
    pass: false,
  },
  {
    data: {
      source: 'The museum opened in 1998 and shows local art.',
      claim: 'The museum, designed by Ana Ruiz, opened in 1998.',
    },
    pass: false,
  },
  { data: { source: '绿茶含有茶多酚，常喝有助于抗氧化。', claim: '此外，喝绿茶还可以起到抗氧化的作用。' }, pass: true },
];

/** A model on this machine takes time by the token, so it gets passages in proportion to the claim. */
const BRIEF_TOKENS = { perClaimToken: 3, least: 120, most: 200 };

/** The claim with its sentence, and the parts of its sources that matter. */
export function questionAbout(claim: Claim): Question {
  const sentence = sentenceOf(claim);
  const missing = checkClaim(claim).missing.map(({ text }) => text);
  const about: Record<string, JsonLike | undefined> = {
    sentence: sentence === claim.text ? undefined : sentence,
    claim: claim.text,
    not_in_passages: missing.length > 0 ? missing : undefined,
  };
  const brief = (): BriefQuestion => {
    const { perClaimToken, least, most } = BRIEF_TOKENS;
    const tokens = Math.min(most, Math.max(least, perClaimToken * roughTokens(claim.text)));
    const data = { source: passagesFor(claim, tokens).join('\n'), ...about };
    return { instruction: BRIEF_INSTRUCTION, examples: EXAMPLES, data };
  };
  const data = { passages: passagesFor(claim, PASSAGE_TOKENS), ...about };
  return { statement: claim.text, instruction: INSTRUCTION, data, brief };
}

import { basisOf, evidenceFor, sentenceOf, type Claim } from '../citations/claims';
import { sourceText } from '../citations/source-text';
import type { Source } from '../citations/sources';
import { statementsOf, type Statement } from '../citations/statements';
import type { Question } from './judge';

const INSTRUCTION =
  'You check a claim against passages from its source. Set "pass" to true if the passages say or imply what the claim ' +
  'says, and to false if they contradict it or lack a part of it.';

/** The passages of one question take about this many tokens. */
const PASSAGE_TOKENS = 260;
const MOST_RANGES = 12;

/** The claim with its sentence, and the parts of its sources that matter. Short sources are given whole. */
export function questionAbout(claim: Claim): Question {
  const sentence = sentenceOf(claim);
  const data = {
    passages: passagesFor(claim),
    sentence: sentence === claim.text ? undefined : sentence,
    claim: claim.text,
  };
  return { statement: claim.text, instruction: INSTRUCTION, data };
}

function passagesFor(claim: Claim): string[] {
  const sources = basisOf(claim);
  const whole = sources.map((source) => withTitle(source, sourceText(source).text));
  if (tokensOf(whole.join('')) <= PASSAGE_TOKENS) return whole;
  const chosen = new Set<Statement>();
  let room = PASSAGE_TOKENS;
  for (const statement of evidenceFor(claim, MOST_RANGES, sources).flatMap(({ statements }) => statements)) {
    const size = tokensOf(printStatement(statement));
    if (size > room && chosen.size > 0) continue;
    chosen.add(statement);
    room -= size;
  }
  return sources.flatMap((source) => {
    const own = statementsOf(source).filter((statement) => chosen.has(statement));
    return own.length > 0 ? withTitle(source, own.map(printStatement).join('\n')) : [];
  });
}

function withTitle(source: Source, text: string): string {
  const { title } = sourceText(source);
  return title ? `${title}\n${text}` : text;
}

function printStatement({ fields }: Statement): string {
  return fields.map(({ key, text }) => (key ? `${key}: ${text}` : text)).join('; ');
}

function tokensOf(text: string): number {
  return text.length / 4;
}

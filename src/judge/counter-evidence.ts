// What can make a claim false often shares few words with it, so a search for the claim's words would leave it out.
import { basisOf, checkClaim, evidenceFor, sentenceOf, type Claim } from '../citations/claims';
import { termIndexOf, termsIn } from '../citations/evidence';
import { statementsOf, type Statement } from '../citations/statements';
import { DENIALS, EXCLUSIVES, OPENS_EXCEPTION, RANKINGS, UNIVERSALS } from '../citations/vocabulary';
import { Wording } from '../citations/wording';
import { memoize } from '../common/memo';
import { refersBack } from './companions';

/**
 * The rows that a claim such as "all are paid", "it is the cheapest" or a sum rests on. There are none for a claim about
 * one row. Those that share least with the claim come first, since an exception is likeliest among them.
 */
export const rowsComparedBy = memoize((claim: Claim): Statement[] => {
  const sentence = sentenceOf(claim).toLowerCase();
  const isAboutSeveral = [UNIVERSALS, EXCLUSIVES, RANKINGS].some((pattern) => pattern.test(sentence));
  if (!isAboutSeveral && checkClaim(claim).missing.length === 0) return [];
  const closest = closestRowTo(claim);
  if (!closest) return [];
  const columns = new Set(closest.fields.map(({ key }) => key));
  const rows = basisOf(claim)
    .flatMap(statementsOf)
    .filter(
      ({ kind, fields }) =>
        kind === closest.kind &&
        2 * fields.filter(({ key }) => columns.has(key)).length > Math.min(fields.length, columns.size),
    );
  if (rows.length < 2) return [];
  const shared = new Map<Statement, number>();
  for (const term of termsIn(sentence)) {
    const holders = basisOf(claim).flatMap((source) =>
      (termIndexOf(source).get(term) ?? []).map((place) => statementsOf(source)[place]!),
    );
    for (const holder of holders) shared.set(holder, (shared.get(holder) ?? 0) + 1);
  }
  return rows.sort((a, b) => (shared.get(a) ?? 0) - (shared.get(b) ?? 0));
});

/** What comes closest to "all orders are paid" is often the heading or the sentence above the table, and no row of it. */
function closestRowTo(claim: Claim): Statement | undefined {
  const closest = evidenceFor(claim, 2, basisOf(claim)).flatMap(({ source, statements }) => {
    const next = statementsOf(source).indexOf(statements.at(-1)!) + 1;
    // The next one may be the table's header, which names no columns of its own.
    const following = statementsOf(source).slice(next, next + 2);
    return [...statements, ...following.filter(({ fields }) => fields.some(({ key }) => key))];
  });
  return closest.find(({ kind }) => kind !== 'sentence');
}

/** Whether a sentence takes back a part of the one before it, as "This does not apply to software" does. */
export function limitsPrevious(statement: Statement): boolean {
  if (statement.kind !== 'sentence') return false;
  const wording = new Wording(statement.fields[0]!.text);
  return (
    OPENS_EXCEPTION.test(wording.text) || (refersBack(statement) && (denies(wording) || EXCLUSIVES.test(wording.text)))
  );
}

export function denies({ tokens }: Wording): boolean {
  return tokens.some(({ text, isNegated }) => isNegated || DENIALS.has(text));
}

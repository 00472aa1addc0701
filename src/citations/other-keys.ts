// Signs of misuse in which a sentence takes a value from the right record, but from under the wrong key.
import { memoize } from '../common/memo';
import { keyTokens, kindOf, readName, valueTokens, type Piece } from './match';
import { verbBefore } from './replaced-words';
import type { Field, Statement } from './statements';
import { hasNoun, isTelling, type Token } from './tokens';
import { unitNamed } from './units';
import type { Usage } from './usage';
import { KINDS_OF_VALUE, LIGHT_WORDS, THE_PAST } from './vocabulary';
import { isUnspaced, stemOf } from './words';

/** "The available balance is «2310»", where that is the `current_balance`, and the `available_balance` is another. */
export function namesOtherKey({ field }: Piece, { clause, inside, sentence }: Usage, statement: Statement): boolean {
  const kind = kindOfValue(field);
  if (!kind) return false;
  const fields = [...statement.fields, ...statement.context];
  const said = stemsOf(clause.filter((token) => !inside.includes(token)));
  const namesOnly = (one: Field, other: Field): string[] =>
    namingStemsOf(one).filter((stem) => said.includes(stem) && !keyStemsOf(other).includes(stem));
  // "Order" names the whole record in "your order arrives", beside an `order_id`, or in a result of `get_order`.
  const owned = clause.filter((_, i) => clause[i - 1]?.text === 'your' && !inside.includes(clause[i + 1]!));
  const namesRecord = (stem: string, other: Field): boolean =>
    (stemsOf(owned).includes(stem) && keyStemsOf(other).some((word) => !said.includes(word))) ||
    fields.some((one) => /\b(?:id|number)$/.test(wordsOfKey(one)) && keyStemsOf(one).includes(stem)) ||
    stemsOf(toolWordsOf(statement)).includes(stem);
  return fields.some(
    (other) =>
      namesOnly(other, field).some((stem) => !namesRecord(stem, other)) &&
      kindOfValue(other) === kind &&
      namesOnly(field, other).length === 0 &&
      !valueTokens(other).every((word) => hasNoun(sentence.tokens, word)),
  );
}

/**
 * "The tax is «12.25»", where that is the `shipping_fee`: the record has several amounts, and the sentence has no word of
 * this one's key, but a noun that is nowhere in the record.
 */
export function renamesKey({ field }: Piece, usage: Usage, statement: Statement): boolean {
  const { before, inside, after, clause, sentence } = usage;
  const key = keyTokens(field).filter(({ text }) => !KINDS_OF_VALUE.has(text) && !LIGHT_WORDS.has(text));
  // A key as short as `qty` must be put in other words.
  if (!inside[0] || kindOfValue(field) !== 'number' || !key.some(({ text }) => text.length > 3)) return false;
  const said = stemsOf(sentence.tokens);
  if (stemsOf(key).some((stem) => said.includes(stem))) return false;
  if (!statement.fields.some((other) => other !== field && kindOfValue(other) === 'number')) return false;
  const fields = [...statement.fields, ...statement.context, ...(statement.asked ?? [])];
  const known = stemsOf([...fields.flatMap(keyTokens), ...fields.flatMap(valueTokens), ...toolWordsOf(statement)]);
  const afterPronoun = clause.filter((_, i) => /^(?:i|you|we|it|they)$/.test(clause[i - 1]?.text ?? ''));
  const verbs = [...verbBefore(inside[0], clause), ...afterPronoun];
  // An amount is named before it, or just after it as in "6 warnings".
  const naming = [...before, ...after.slice(0, 1)].filter((token) => clause.includes(token));
  const nouns = naming.filter(
    (token) => !verbs.includes(token) && !LIGHT_WORDS.has(token.text) && !unitNamed(token.text),
  );
  return stemsOf(nouns).some((stem) => !isUnspaced(stem) && !known.includes(stem));
}

function toolWordsOf({ tool = '' }: Statement): Token[] {
  return readName(tool).tokens;
}

function stemsOf(tokens: Token[]): string[] {
  return tokens.filter(isTelling).map(({ text }) => stemOf(text));
}

const keyStemsOf = memoize((field: Field) => stemsOf(keyTokens(field)));

/** The "date" of `order_date` does not tell it from `eta`. A key that is only `date` has no better word. */
const namingStemsOf = memoize((field: Field) =>
  stemsOf(keyTokens(field).filter((word, _, all) => all.length === 1 || !KINDS_OF_VALUE.has(word.text))),
);

/** Only values of one kind can be mistaken for each other. Short texts, such as a status or a colour, have none. */
function kindOfValue(field: Field): string | undefined {
  const [first, second] = valueTokens(field);
  if (first?.figure && !second?.figure) return kindOf(first.figure).replace('share', 'number');
  const isName = /^\p{Lu}\p{Ll}+(?: \p{Lu}\S+)+$/u.test(field.text) && !/sta(?:tus|te|ge)$/i.test(field.key);
  return isName ? 'name' : undefined;
}

/** "The price is «50»", where 50 is the `old_price`. */
export function isOutdated({ field }: Piece, { sentence }: Usage): boolean {
  return /^(?:old|prev|previous|former) /.test(wordsOfKey(field)) && !THE_PAST.test(sentence.text);
}

/** "From «Rome»", where Rome is the value of `to` or `destination`. */
export function swapsEnds({ field }: Piece, { before }: Usage): boolean {
  return /^(?:from (?:to|destination)|to (?:from|origin))$/i.test(`${before.at(-1)?.text} ${field.key}`);
}

export function wordsOfKey({ key }: Field): string {
  return readName(key).text.replaceAll('_', ' ');
}

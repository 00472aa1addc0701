import { memoize } from '../common/memo';
import { statementsNear } from './candidates';
import { isOtherValue, kindOf, readingsOf } from './match';
import type { Setting } from './setting';
import type { Source } from './sources';
import type { Field, Statement } from './statements';
import type { Token } from './tokens';
import { COMMON_WORDS, COMPARISONS } from './vocabulary';

/** A place where the sources hold a value that the claim states. */
export interface Holder {
  statement: Statement;
  field: Field;
}

/** How sure it is that the claim's sentence is about something else than the holders of its value, and about what. */
export interface Rivalry {
  isSure: boolean;
  statement: Statement;
}

/**
 * Finds a value that was taken from the wrong row, as in "The webcam costs 899" where 899 is the lamp's price. The
 * sentence then names a rival, which has another value in the same place, and names nothing that holds the value.
 */
export function rivalOf(
  value: readonly Token[],
  holders: Holder[],
  setting: Setting,
  sources: readonly Source[],
): Rivalry | undefined {
  const others = (tokens: Token[]): Token[] =>
    tokens.filter(({ text }) => !COMMON_WORDS.has(text) && !value.some((own) => own.text === text));
  const sentence = others(setting.sentence.tokens);
  if (sentence.length === 0) return undefined;
  const clause = others(setting.clause);
  // The source may have the sentence's subject in the plural.
  const plural = { ...sentence[0]!, text: `${sentence[0]!.text}s`, figure: undefined };
  const candidates = new Set([
    ...holders.map(({ statement }) => statement),
    ...sources.flatMap((source) => [...statementsNear(source, sentence), ...statementsNear(source, [plural])]),
  ]);
  const mayBeMeant =
    COMPARISONS.test(setting.sentence.text) || setting.sentence.tokens.some(({ isNegated }) => isNegated);
  for (const words of new Set([clause, sentence])) {
    for (const rival of candidates) {
      if (!holders.every((holder) => isRival(rival, holder, value, words, setting))) continue;
      const isOnlyOneNamed = holders.every((holder) => !isNamed(holder.statement, rival, sentence));
      const isRow = rival.kind !== 'sentence' && holders.every(({ statement }) => statement !== rival);
      return { statement: rival, isSure: isRow && isOnlyOneNamed && !mayBeMeant };
    }
    // "The lamp costs 899, and the webcam less."
    const isSettled = holders.some(({ statement }) =>
      words.some(({ text }) => valueWordsOf(statement).has(stemOf(text))),
    );
    if (isSettled) break;
  }
  const misnamed = holders.every(({ statement }) => statement.kind !== 'sentence' && hasOtherId(statement, sentence));
  return misnamed ? { statement: holders[0]!.statement, isSure: !mayBeMeant } : undefined;
}

function isRival(
  rival: Statement,
  { statement, field }: Holder,
  value: readonly Token[],
  words: Token[],
  setting: Setting,
): boolean {
  const figure = value.length === 1 ? value[0]!.figure : undefined;
  const hasOtherFigure = (other: Field): boolean =>
    !!figure && valueTokens(other).some((token) => token.figure && isOtherValue(figure, token.figure));
  const isSpelt = (tokens: Token[]): boolean =>
    tokens.length > 0 && tokens.every(({ text }) => words.some((word) => stemOf(word.text) === stemOf(text)));

  if (rival === statement) {
    // In {"webcam": 249, "lamp": 899} it is the keys that name things.
    const isMeant = (other: Field): boolean =>
      hasOtherFigure(other) && isSpelt(keyTokens(other)) && !isSpelt(valueTokens(other));
    return !keyTokens(field).some((token) => isSpelt([token])) && rival.fields.some(isMeant);
  }
  if (isNamed(statement, rival, words)) return false;
  if (rival.kind === 'sentence') {
    const subject = valueTokens(rival.fields[0]!).find(({ text }) => !COMMON_WORDS.has(text));
    const isSubject =
      subject && words[0] && setting.before.includes(words[0]) && stemOf(subject.text) === stemOf(words[0].text);
    return !!isSubject && !valueWordsOf(statement).has(stemOf(subject.text)) && hasOtherFigure(rival.fields[0]!);
  }
  const counterpart = rival.fields.find(({ key }) => key === field.key);
  if (!counterpart || counterpart.text === field.text || isSpelt(valueTokens(counterpart))) return false;
  if (value.every(({ text }) => valueTokens(counterpart).some((token) => token.text === text))) return false;
  return isNamed(rival, statement, words);
}

/** Of the statements that hold a value, the one that has most of these words. */
export function mostNamed(statements: Statement[], words: Token[]): Statement {
  const countIn = (statement: Statement): number =>
    words.filter(({ text }) => !COMMON_WORDS.has(text) && valueWordsOf(statement).has(stemOf(text))).length;
  return statements.reduce((best, statement) => (countIn(statement) > countIn(best) ? statement : best));
}

/** Whether some word is in one statement and not in the other. A small number may be in either by chance. */
function isNamed(statement: Statement, other: Statement, words: Token[]): boolean {
  return words.some(
    ({ text }) =>
      !/^\d(?:e0)?$/.test(text) && valueWordsOf(statement).has(stemOf(text)) && !valueWordsOf(other).has(stemOf(text)),
  );
}

/** The sentence is about T1001, and the record about T1002. */
function hasOtherId(statement: Statement, sentence: Token[]): boolean {
  const shapeOf = ({ figure }: Token): string[] =>
    figure && kindOf(figure) === 'id' ? [figure.key.replace(/\d/g, '0')] : [];
  const ids = sentence.filter((token) => shapeOf(token).length > 0);
  if (ids.length === 0 || ids.some(({ text }) => valueWordsOf(statement).has(text))) return false;
  const shapes = statement.fields.flatMap(valueTokens).flatMap(shapeOf);
  return ids.flatMap(shapeOf).some((shape) => shapes.includes(shape));
}

/** The key of an enclosing record names a statement as a value does. */
const valueWordsOf = memoize(({ fields, context }: Statement): Set<string> => {
  const tokens = [...fields, ...context].flatMap((field) =>
    field.text === '' ? keyTokens(field) : valueTokens(field),
  );
  return new Set(tokens.map(({ text }) => stemOf(text)));
});

export function valueTokens(field: Field): Token[] {
  return readingsOf(field)[0]!.wording.tokens;
}

function keyTokens(field: Field): Token[] {
  const { tokens, keyLength } = readingsOf(field)[0]!;
  return tokens.slice(0, keyLength);
}

export function stemOf(word: string): string {
  return word.length > 3 && word.endsWith('s') ? word.slice(0, -1) : word;
}

// A value may be in the source and yet belong to another row than the one that the sentence names. That row is its rival.
import { addToGroup } from '../common/groups';
import { memoize } from '../common/memo';
import { statementsNear } from './candidates';
import { isOtherValue, keyTokens, kindOf, valueTokens } from './match';
import type { Source } from './sources';
import { statementsOf, type Field, type Statement } from './statements';
import { isSameNoun, type Token } from './tokens';
import { isPhrase, type Usage } from './usage';
import { COMMON_WORDS, COMPARISONS, COORDINATORS } from './vocabulary';
import { isUnspaced, singularOf } from './words';

/** What a claim is checked against. */
export interface Sources {
  cited: readonly Source[];
  /** Uncited items of the same kind. They support nothing, but the sentence may turn out to be about one of them. */
  peers: () => readonly Source[];
}

/** A place where the sources hold a value that the claim states. */
export interface Holder {
  statement: Statement;
  field: Field;
}

export interface Rivalry {
  /** Otherwise it is only a doubt. */
  isSure: boolean;
  /** The cited row that shows the mix-up. */
  statement: Statement;
}

/**
 * Finds a value that was taken from the wrong row, as in "The webcam costs 899" where 899 is the lamp's price. The
 * sentence then names a rival, which has another value in the same place, and names nothing that holds the value.
 */
export function rivalOf(
  value: readonly Token[],
  holders: Holder[],
  usage: Usage,
  sources: Sources,
): Rivalry | undefined {
  const namesIn = (tokens: Token[]): Token[] =>
    tokens.filter(({ text }) => !COMMON_WORDS.has(text) && !value.some((own) => own.text === text));
  const [clause, sentence, leadIn] = [namesIn(usage.clause), namesIn(usage.sentence.tokens), namesIn(usage.leadIn)];
  const named = [...sentence, ...leadIn];
  if (named.length === 0) return undefined;
  const subjects = listedSubjects(usage).map(namesIn);
  const isHolderAmong = (words: Token[]): boolean =>
    holders.some(({ statement }) => words.some(({ text }) => valueWordsOf(statement).has(singularOf(text))));
  // The source may have the sentence's subject in the plural.
  const plural = { ...named[0]!, text: `${named[0]!.text}s`, figure: undefined };
  const cited = new Set([
    ...holders.map(({ statement }) => statement),
    ...sources.cited.flatMap((source) => [...statementsNear(source, named), ...statementsNear(source, [plural])]),
  ]);
  const areRows = holders.every(({ statement }) => statement.kind !== 'sentence');
  const isIdentified = subjects.length === 0 && isHolderAmong(clause.filter(isId));
  const uncited = areRows && !isIdentified ? sources.peers().flatMap((peer) => rowsNear(peer, named)) : [];
  const mayBeMeant = COMPARISONS.test(usage.sentence.text) || usage.sentence.tokens.some(({ isNegated }) => isNegated);

  // The words closest to the span decide, as in "The lamp costs 899, and the webcam less".
  for (const words of [...subjects, clause, sentence, ...(leadIn.length > 0 ? [named] : [])]) {
    const rival = [...cited, ...uncited].find((one) =>
      holders.every((holder) => isRival(one, holder, value, words, usage)),
    );
    if (rival) {
      const isOnlyOneNamed = holders.every((holder) => !isNamed(holder.statement, rival, named));
      const isOtherRow = rival.kind !== 'sentence' && holders.every(({ statement }) => statement !== rival);
      // An uncited row may share a word with the sentence by chance, and a lead-in may speak of several rows.
      const isClear = (cited.has(rival) || isAskedFor(rival, words)) && words !== named;
      const statement = cited.has(rival) ? rival : holders[0]!.statement;
      return { statement, isSure: isOtherRow && isOnlyOneNamed && isClear && !mayBeMeant };
    }
    if (!subjects.includes(words) && isHolderAmong(words)) break;
  }
  const isMisnamed = areRows && holders.every(({ statement }) => hasOtherId(statement, sentence));
  return isMisnamed ? { statement: holders[0]!.statement, isSure: !mayBeMeant } : undefined;
}

/** Whether "both" or "all" can be right: several rows hold the value, and the sentence names them or no row has another. */
export function holdsForAll(holders: Holder[], usage: Usage, sources: Sources): boolean {
  const rows = holders.filter(({ statement }) => statement.kind !== 'sentence');
  if (new Set(rows.map(({ statement }) => statement)).size < 2) return false;
  const differs = ({ key, text }: Field): boolean =>
    rows.some(({ field }) => field.key === key) && !rows.some(({ field }) => field.text === text);
  const dissenter = [...sources.cited, ...sources.peers()]
    .flatMap(statementsOf)
    .find(({ fields }) => fields.some(differs));
  const names = [...usage.before, ...usage.after].filter(({ text }) => !COMMON_WORDS.has(text));
  return !dissenter || rows.filter(({ statement }) => isNamed(statement, dissenter, names)).length > 1;
}

/** The two names of "T1 and T2 are «Paid»", each of which must hold the value. Empty unless a list comes before the span. */
function listedSubjects({ before, clause }: Usage): Token[][] {
  // An "and" between two figures is no token.
  const ids = before.filter(
    (token, i) => isId(token) && [before[i - 1], before[i + 1]].some((next) => next && isId(next)),
  );
  if (ids.some((id) => clause.includes(id))) return ids.map((id) => [id]);
  const joint = before.findLast(({ text }) => COORDINATORS.has(text));
  if (!joint || !clause.includes(joint)) return [];
  const items = new Map<number, Token[]>();
  let joints = 0;
  for (const token of before) {
    if (COORDINATORS.has(token.text)) joints++;
    else addToGroup(items, token.clause + joints, token);
  }
  const isName = (item: Token[]): boolean => isPhrase(item) && item.every((token) => !token.figure || isId(token));
  const earlier = [...items.values()].filter((item) => item[0]!.start < joint.start);
  const last = before.filter(({ start }) => start > joint.start);
  const names = earlier.slice(earlier.findLastIndex((item) => !isName(item)) + 1);
  return names.length > 0 && last.length > 0 ? [...names, last] : [];
}

/** A peer with more statements than this is searched, and not read through. */
const MOST_READ = 8;

function rowsNear(source: Source, words: Token[]): Statement[] {
  const all = statementsOf(source);
  return (all.length > MOST_READ ? statementsNear(source, words) : all).filter(({ kind }) => kind !== 'sentence');
}

/** Whether the words name an argument of the call that returned a record. */
function isAskedFor({ asked = [] }: Statement, words: Token[]): boolean {
  return asked.flatMap(valueTokens).some((given) => words.some(({ text }) => text === given.text));
}

function isId({ figure }: Token): boolean {
  return !!figure && kindOf(figure) === 'id';
}

function isRival(
  rival: Statement,
  { statement, field }: Holder,
  value: readonly Token[],
  words: Token[],
  usage: Usage,
): boolean {
  const figure = value.length === 1 ? value[0]!.figure : undefined;
  const hasOtherFigure = (other: Field): boolean =>
    !!figure && valueTokens(other).some((token) => token.figure && isOtherValue(figure, token.figure));
  const isSpelt = (tokens: Token[]): boolean =>
    tokens.length > 0 && tokens.every((token) => words.some((word) => isSameNoun(word, token)));

  if (rival === statement) {
    // In {"webcam": 249, "lamp": 899} it is the keys that name things.
    const isMeant = (other: Field): boolean =>
      hasOtherFigure(other) && isSpelt(keyTokens(other)) && !isSpelt(valueTokens(other));
    return !keyTokens(field).some((token) => isSpelt([token])) && rival.fields.some(isMeant);
  }
  if (rival.kind === 'sentence') {
    const subject = valueTokens(rival.fields[0]!).find(({ text }) => !COMMON_WORDS.has(text));
    if (!subject || valueWordsOf(statement).has(singularOf(subject.text)) || !hasOtherFigure(rival.fields[0]!))
      return false;
    // After "We" comes a verb, and one ideograph is only a part of a word. These count only if they open both sentences.
    const isNoun = subject === valueTokens(rival.fields[0]!)[0] && !isUnspaced(subject.text);
    if (isNoun && usage.clause.some((word) => isSameNoun(word, subject))) return true;
    return (
      !!words[0] &&
      usage.before.includes(words[0]) &&
      isSameNoun(words[0], subject) &&
      !isNamed(statement, rival, words)
    );
  }
  if (isNamed(statement, rival, words)) return false;
  const counterpart = rival.fields.find(({ key }) => key === field.key);
  if (!counterpart || counterpart.text === field.text || isSpelt(valueTokens(counterpart))) return false;
  if (value.every(({ text }) => valueTokens(counterpart).some((token) => token.text === text))) return false;
  return isNamed(rival, statement, words);
}

/** Of the statements that hold a value, the one that has most of these words. */
export function mostNamed(statements: Statement[], words: Token[]): Statement {
  const countIn = (statement: Statement): number =>
    words.filter(({ text }) => !COMMON_WORDS.has(text) && valueWordsOf(statement).has(singularOf(text))).length;
  return statements.reduce((best, statement) => (countIn(statement) > countIn(best) ? statement : best));
}

/** Whether some word is in one statement and not in the other. A small number may be in either by chance. */
function isNamed(statement: Statement, other: Statement, words: Token[]): boolean {
  return words.some(
    ({ text }) =>
      !/^\d(?:e0)?$/.test(text) &&
      valueWordsOf(statement).has(singularOf(text)) &&
      !valueWordsOf(other).has(singularOf(text)),
  );
}

/** The sentence is about T1001, and the record about T1002. */
function hasOtherId(statement: Statement, sentence: Token[]): boolean {
  const shapeOf = ({ text }: Token): string => text.replace(/\d/g, '0');
  const ids = sentence.filter(isId);
  if (ids.length === 0 || ids.some(({ text }) => valueWordsOf(statement).has(text))) return false;
  const shapes = [...statement.fields, ...(statement.asked ?? [])].flatMap(valueTokens).filter(isId).map(shapeOf);
  return ids.map(shapeOf).some((shape) => shapes.includes(shape));
}

/** The words that can name a statement: its values, the keys of the records around it, and its call's arguments. */
const valueWordsOf = memoize(({ fields, context, asked = [] }: Statement): Set<string> => {
  const tokens = [...fields, ...context, ...asked].flatMap((field) =>
    field.text === '' ? keyTokens(field) : valueTokens(field),
  );
  // "September 30" names 2023-09-30.
  const dates = tokens.flatMap(({ figure }) => figure?.implies?.filter((key) => key.startsWith('date:')) ?? []);
  return new Set([...tokens.map(({ text }) => singularOf(text)), ...dates]);
});

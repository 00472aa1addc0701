import { memoize } from '../common/memo';
import type { Figure } from './figure';
import type { Field, Statement } from './statements';
import { isTelling, type Token } from './tokens';
import { dimensionOf, isSameUnit, unitNamed } from './units';
import { clausesAround } from './usage';
import { Wording } from './wording';
import { isSameWord } from './words';

/** A claim's tokens, found in one statement. */
export interface Match {
  statement: Statement;
  /** Each stretch of a value that was matched. */
  pieces: Piece[];
  /** The claim's tokens where the statement says otherwise. With none, it has the claim's very words. */
  conflicts: Token[];
}

/** A stretch of one field that holds some of a claim's tokens. */
export interface Piece {
  field: Field;
  reading: Reading;
  /** The places in `reading.tokens` that were matched. */
  from: number;
  to: number;
}

/** A field as tokens: those of its key, then those of its value. */
interface Reading {
  wording: Wording;
  tokens: Token[];
  keyLength: number;
  /** Whether the key alone would mislead, as "paid" does in `"paid": false`. */
  isEmpty: boolean;
}

/** A statement that repeats itself is not matched more often than this. */
const MOST_MATCHES = 8;

const EMPTY = /^(?:false|no|null|none|0|n|n\/a|[-否✗✘×❌]|)$/;
const YES_OR_NO = /^(?:(true|yes|[是✓✔✅])|false|no|[否✗✘×❌])$/;

/** `"paid": false` can also be read as "not paid". */
export const readingsOf = memoize(({ key, text }: Field): Reading[] => {
  const wording = new Wording(text);
  if (key === '') return [{ wording, tokens: wording.tokens, keyLength: 0, isEmpty: false }];
  const name = readName(key);
  const value = wording.tokens.map((token, i): Token => (i === 0 ? { ...token, link: 'colon' } : token));
  const isEmpty = text !== '' && EMPTY.test(wording.text);
  const asWritten = { wording, tokens: [...name.tokens, ...value], keyLength: name.tokens.length, isEmpty };
  const answer = YES_OR_NO.exec(wording.text);
  if (!answer) return [asWritten];
  const tokens = name.tokens.map((token, i) =>
    i === 0 && !answer[1] ? { ...token, isNegated: !token.isNegated } : token,
  );
  return [asWritten, { wording: name, tokens, keyLength: 0, isEmpty: false }];
});

/** A key or a tool's name, in `camelCase` or `snake_case`. */
export function readName(name: string): Wording {
  return new Wording(name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' '));
}

export function valueTokens(field: Field): Token[] {
  return readingsOf(field)[0]!.wording.tokens;
}

export function keyTokens(field: Field): Token[] {
  const { tokens, keyLength } = readingsOf(field)[0]!;
  return tokens.slice(0, keyLength);
}

/** Those of the value, without those of its key. */
export function matchedTokens({ reading, from, to }: Piece): Token[] {
  return reading.tokens.slice(Math.max(from, reading.keyLength), to);
}

/** The source's clauses in which the matched words stand. */
export function clauseOf({ reading: { tokens, keyLength }, from, to }: Piece): Token[] {
  return clausesAround(tokens.slice(from, to), tokens.slice(keyLength));
}

/**
 * The ways in which a statement holds a claim's tokens. They must stand in one value in the claim's order, with no other
 * word between them, which is what keeps "Alice owes Bob" apart from "Bob owes Alice". Or the claim lists values of one
 * record, each beside its own key if it names the key.
 */
export function matchesIn(statement: Statement, claim: readonly Token[]): Match[] {
  const matches: Match[] = [];
  const fields = [...statement.fields, ...statement.context];
  for (const field of fields) {
    for (const reading of readingsOf(field)) {
      for (let from = 0, to = claim.length; to <= reading.tokens.length; from++, to++) {
        if ((reading.isEmpty && to <= reading.keyLength) || !compare(claim[0]!, reading.tokens[from]!)) continue;
        const piece = { field, reading, from, to };
        const conflicts = conflictsWith(statement, piece, claim, false);
        if (conflicts && matches.push({ statement, pieces: [piece], conflicts }) === MOST_MATCHES) return matches;
      }
    }
  }
  if (matches.some(({ conflicts }) => conflicts.length === 0)) return matches;
  const reordered = statement.kind === 'sentence' ? undefined : withOwnerFirst(claim);
  const ofOwner = reordered && listedValues(statement, fields, reordered);
  const listed = ofOwner?.conflicts.length === 0 ? ofOwner : listedValues(statement, fields, claim);
  return listed ? [...matches, listed] : matches;
}

/** "The status of T1 is Paid" as "T1 status Paid", which puts the key beside its value. */
function withOwnerFirst(claim: readonly Token[]): Token[] | undefined {
  const [owner, value] = [claim.findIndex(({ link }) => link === 'of'), claim.findIndex(({ link }) => link === 'is')];
  if (owner < 1 || value <= owner) return undefined;
  return [...claim.slice(owner, value), ...claim.slice(0, owner), ...claim.slice(value)];
}

/** The `status` that `payment_status` returns is a payment status, unless another of its keys speaks of a payment. */
function isFromToolName({ text, isNegated }: Token, { tool, fields }: Statement): boolean {
  const isIn = (name: string): boolean => name.toLowerCase().includes(text);
  return (
    !!tool &&
    !isNegated &&
    readName(tool).tokens.some((word) => word.text === text) &&
    !fields.some(({ key }) => isIn(key))
  );
}

/** The longest value that may be named by a part of it, as "White Webcam" is by "Webcam". In lower case it is less. */
const LONGEST_NAME = 4;

/** Goes through the claim from left to right, keeping the match with the fewest conflicts that reaches each token. */
function listedValues(statement: Statement, fields: Field[], claim: readonly Token[]): Match | undefined {
  const reached: (Match | undefined)[] = [{ statement, pieces: [], conflicts: [] }];
  for (let at = 0; at < claim.length; at++) {
    const soFar = reached[at];
    if (!soFar) continue;
    const reach = (end: number, pieces: Piece[], conflicts: Token[]): void => {
      if (soFar.conflicts.length + conflicts.length >= (reached[end]?.conflicts.length ?? Infinity)) return;
      reached[end] = { statement, pieces: [...soFar.pieces, ...pieces], conflicts: [...soFar.conflicts, ...conflicts] };
    };
    const keyStart = isFromToolName(claim[at]!, statement) ? at + 1 : at;
    if (at > 0 && /^(?:and|和|与)$/.test(claim[at]!.text)) reach(at + 1, [], []);
    for (const field of fields) {
      for (const reading of readingsOf(field)) {
        const { tokens, keyLength } = reading;
        const key = tokens.slice(0, keyLength);
        const endOfKey = (start: number): number => {
          while (claim[start] && key.some((word) => compare(claim[start]!, word) === 'same')) start++;
          return start;
        };
        const afterKey = endOfKey(keyStart) > keyStart ? endOfKey(keyStart) : endOfKey(at);
        // The key of an enclosing record has no value of its own.
        if (field.text === '' && afterKey > at) reach(afterKey, [], []);
        for (const start of new Set([at, afterKey])) {
          for (const [from, to] of nameableParts(reading)) {
            const piece = { field, reading, from, to };
            const end = start + to - from;
            const conflicts =
              end <= claim.length && conflictsWith(statement, piece, claim.slice(start, end), start > at);
            if (!conflicts) continue;
            reach(end, [piece], conflicts);
            // A count comes before its name, as in "250 units".
            if (start === at && tokens[to - 1]!.figure) reach(endOfKey(end), [piece], conflicts);
          }
        }
      }
    }
  }
  const match = reached[claim.length];
  return match?.pieces.length ? match : undefined;
}

/** The stretches of a value that may stand for it: all of it or, if it is a short name, any run of its words. */
const nameableParts = memoize(({ tokens, keyLength, wording }: Reading): [from: number, to: number][] => {
  const value = tokens.slice(keyLength);
  const longest = /(?:^| )\p{Ll}/u.test(wording.written) ? 2 : LONGEST_NAME;
  const isName = value.length <= longest && value.every(({ figure, isNegated }) => !figure && !isNegated);
  if (!isName) return [[keyLength, tokens.length]];
  return value.flatMap((_, i) =>
    value.slice(i).map((_, j): [number, number] => [keyLength + i, keyLength + i + j + 1]),
  );
});

/** Gives `undefined` if the piece is simply about something else. `isNamed` says that the claim named its key. */
function conflictsWith(
  statement: Statement,
  piece: Piece,
  claim: readonly Token[],
  isNamed: boolean,
): Token[] | undefined {
  const { tokens } = piece.reading;
  const conflicts: Token[] = [];
  for (const [i, claimed] of claim.entries()) {
    const stated = tokens[piece.from + i]!;
    const outcome = compare(claimed, stated);
    if (!outcome || (i > 0 && !linksAgree(claimed, stated))) return undefined;
    if (outcome === 'other value' && !isAboutSameThing(piece, claim, i, isNamed)) return undefined;
    const unit =
      outcome === 'same' && claimed.figure ? compareUnits(claimed.figure, stated.figure!, statement, piece) : 'same';
    if (!unit) return undefined;
    if (outcome !== 'same' || unit !== 'same') conflicts.push(claimed);
  }
  return conflicts;
}

function compare(claimed: Token, stated: Token): 'same' | 'opposite' | 'other value' | undefined {
  const isTurned = claimed.isNegated !== stated.isNegated;
  if (claimed.figure && stated.figure) {
    if (claimed.text === stated.text || stated.figure.implies?.includes(claimed.text))
      return isTurned ? 'opposite' : 'same';
    return !isTurned && isOtherValue(claimed.figure, stated.figure) ? 'other value' : undefined;
  }
  if (isSameWord(claimed.text, stated.text)) return isTurned ? 'opposite' : 'same';
  if (claimed.figure ?? stated.figure) return undefined;
  // "Does not ship" is the opposite of "ships", and "unpaid" says the same as "not paid".
  if (isTurned && (claimed.text === `${stated.text}s` || `${claimed.text}s` === stated.text)) return 'opposite';
  if (!isAntonym(claimed.text, stated.text) && !isAntonym(stated.text, claimed.text)) return undefined;
  return isTurned ? 'same' : 'opposite';
}

const NEGATING_PREFIX =
  /^(?:un(?!less|til)|non|in(?=active|valid|eligible|complete|correct|sufficient|compatible)|im(?=possible)|dis(?=allowed|approved|connected))(.{4,})/;

function isAntonym(prefixed: string, word: string): boolean {
  return prefixed.length > word.length && prefixed.endsWith(word) && NEGATING_PREFIX.exec(prefixed)?.[1] === word;
}

/** Whether two figures are of one kind, and cannot be two ways to write the same. */
export function isOtherValue(claimed: Figure, stated: Figure): boolean {
  const isComparable =
    kindOf(claimed) === kindOf(stated) && (!claimed.unit || !stated.unit || isSameUnit(claimed.unit, stated.unit));
  const valuesOf = ({ key, readings = [], parts = [] }: Figure): string[] => [key, ...readings, ...parts];
  const mayBeSame =
    valuesOf(claimed).some((value) => valuesOf(stated).includes(value) && !/^(?:day|clock|yearless)/.test(value)) ||
    claimed.implies?.includes(stated.key) ||
    claimed.covers?.includes(stated.key) ||
    stated.implies?.includes(claimed.key);
  return isComparable && !mayBeSame && !claimed.isVague && !stated.isVague;
}

/** `date`, `time`, `id`, `share` or `number`. */
export function kindOf({ key }: Figure): string {
  return /^[a-z]+(?=:)/.exec(key)?.[0] ?? 'number';
}

/** "Alice paid" is not in "Alice is paid", nor "owes Bob" in "Alice owes, Bob pays". */
function linksAgree({ link: claimed }: Token, { link: stated }: Token): boolean {
  if (claimed === stated || claimed === 'colon') return true;
  if (stated === 'colon') return claimed !== 'pause';
  return stated !== 'pause' && claimed !== 'is' && stated !== 'is';
}

/**
 * Another figure contradicts the claim's only if the words before it say whose figure it is. So the claim must name its
 * key or match from the start of its clause, and its own figure must not be in that clause too.
 */
function isAboutSameThing({ reading, from }: Piece, claim: readonly Token[], at: number, isNamed: boolean): boolean {
  const { tokens, keyLength } = reading;
  const { clause } = tokens[from + at]!;
  if (tokens.some((token) => token.clause === clause && token.text === claim[at]!.text)) return false;
  if (isNamed) return true;
  const skipped = tokens.slice(keyLength, from).filter((token) => token.clause === tokens[from]!.clause);
  return claim.slice(0, at).some(isTelling) && !skipped.some(isTelling);
}

/** A bare number takes its unit from its key (`weight_kg`), or from a value beside it (`"currency": "EUR"`). */
function compareUnits(
  claimed: Figure,
  stated: Figure,
  statement: Statement,
  { reading }: Piece,
): 'same' | 'other' | undefined {
  const { unit } = claimed;
  // The 年 of 2023年 is a part of the date.
  if (!unit || kindOf(stated) === 'date') return 'same';
  const besideIt = (): Token[] => [
    ...reading.tokens.slice(0, reading.keyLength),
    ...[...statement.fields, ...statement.context].flatMap((field) => {
      const { tokens } = readingsOf(field)[0]!.wording;
      return tokens.length === 1 ? tokens : [];
    }),
  ];
  const named = stated.unit ? [stated.unit] : besideIt().flatMap(({ text }) => unitNamed(text) ?? []);
  // As in `temperature_c`.
  const lastOfKey = reading.tokens[reading.keyLength - 1]?.text;
  if (!stated.unit && (lastOfKey === 'c' || lastOfKey === 'f')) named.push(`°${lastOfKey}`);
  if (named.some((other) => isSameUnit(other, unit))) return 'same';
  if (named.some((other) => dimensionOf(other) === dimensionOf(unit))) return 'other';
  // Data often gives a price as a bare number, so a currency that it does not contradict is accepted.
  return !stated.unit && dimensionOf(unit) === 'money' ? 'same' : undefined;
}

import type { Range } from '../json/parse';
import type { Match, Piece } from './match';
import type { Token } from './tokens';
import { COMMON_WORDS, DENIALS, LATE_NEGATION, QUALIFIERS, RESERVATIONS } from './vocabulary';
import { Wording } from './wording';
import { isUnspaced, isWholeRun } from './words';

/** A claim in its sentence. A span such as "Paid" or "30 days" says little until the words around it are read too. */
export class Setting {
  readonly claim: Wording;
  readonly sentence: Wording;
  /** The claim's tokens. The first is negated if a "not" stands just before the span. */
  readonly tokens: Token[];
  /** The sentence's tokens before, in and after the span. */
  readonly before: Token[] = [];
  readonly inside: Token[] = [];
  readonly after: Token[] = [];

  constructor(
    claim: Wording,
    before: string,
    readonly textAfter: string,
  ) {
    this.claim = claim;
    const isAlone = !/[\p{L}\p{N}]/u.test(before + textAfter);
    this.sentence = isAlone ? claim : new Wording(before + claim.written + textAfter);
    const span = { start: before.length, end: before.length + claim.written.length };
    for (const token of this.sentence.tokens)
      this.sideOf(isAlone ? span : this.sentence.unfold(token), span).push(token);
    const isNegated = this.inside[0]?.isNegated;
    this.tokens = claim.tokens.map((token, i) => (i === 0 && isNegated ? { ...token, isNegated } : token));
  }

  /** The sentence's tokens from the start of the span's first clause to the end of its last. */
  get clause(): Token[] {
    const [first, last] = [this.inside[0]?.clause ?? 0, this.inside.at(-1)?.clause ?? 0];
    return this.sentence.tokens.filter(({ clause }) => clause >= first && clause <= last);
  }

  private sideOf({ start, end }: Range, span: Range): Token[] {
    return end <= span.start ? this.before : start >= span.end ? this.after : this.inside;
  }
}

/** Up to this many words name a thing or a value, and assert nothing on their own. Two ideographs count as a word. */
const LONGEST_PHRASE = 2;

export function isPhrase(tokens: readonly Token[]): boolean {
  if (tokens.slice(1).some(({ link }) => link === 'is')) return false;
  return tokens.reduce((words, { text }) => words + (isUnspaced(text) ? 0.5 : 1), 0) <= LONGEST_PHRASE;
}

/**
 * Whether the source asserts the words that matched. It may hold them under a negation or a condition that the answer
 * leaves out, as in "It is not true that refunds take 5 days".
 */
export function isAsserted({ pieces }: Match, setting: Setting): boolean {
  return pieces.every((piece) => {
    const { tokens, keyLength, wording } = piece.reading;
    const matched = tokens.slice(Math.max(piece.from, keyLength), piece.to);
    const [first, last] = [matched[0], matched.at(-1)];
    if (!first || !last) return true;
    const isStruckOut = wording.text.slice(0, first.start).split('~~').length % 2 === 0;
    const isAsked = wording.text.endsWith('?') && !setting.sentence.text.includes('?');
    if (isStruckOut || isAsked) return false;
    if (setting.tokens.every(({ figure }) => figure)) return true;
    if (!first.isNegated && !isWholeRun(wording.text, first.start, last.end)) return false;

    const lead = wording.text.slice(Math.max(0, first.start - 12), first.start);
    const qualifier = QUALIFIERS.exec(lead)?.[0] ?? /^-free\b/.exec(wording.text.slice(last.end))?.[0];
    if (qualifier && !setting.sentence.text.includes(qualifier.trim())) return false;

    if (LATE_NEGATION.test(wording.text.slice(last.end)) && !LATE_NEGATION.test(setting.textAfter)) return false;

    const isInClause = ({ clause }: Token): boolean => clause >= first.clause && clause <= last.clause;
    const around = [...tokens.slice(keyLength, piece.from), ...tokens.slice(piece.to)].filter(isInClause);
    const isDenied =
      ENDS_DENIED_LIST.test(wording.text.slice(0, first.start)) ||
      around.some(denies) ||
      tokens.slice(0, Math.min(piece.from, keyLength)).some(denies);
    const ownAround = setting.clause.filter((token) => !setting.inside.includes(token));
    if (isDenied ? !ownAround.some(denies) : ownAround.some((token) => denies(token) && setting.before.includes(token)))
      return false;

    // A name or a value holds whatever else its sentence makes conditional.
    const scope = isPhrase(setting.tokens)
      ? wording.text.slice(tokens.slice(keyLength).find(isInClause)!.start, first.start)
      : wording.text;
    const reservations = scope.match(RESERVATIONS) ?? [];
    return reservations.every((word) => setting.sentence.text.includes(word)) && keepsRoles(piece, setting);
  });
}

/** As in "Do not wash, iron or", where the negation reaches past a comma. */
const ENDS_DENIED_LIST = /\b(?:not|never)(?: \w+){1,3}(?:,(?: \w+){1,3}){1,6},? or $/;

function denies({ isNegated, text }: Token): boolean {
  return isNegated || DENIALS.has(text);
}

/** "Alice owes Bob" is not in "The brother of Alice owes Bob's son", nor "Refunds are free" in "Small refunds are free". */
function keepsRoles({ reading: { tokens, keyLength }, from, to }: Piece, setting: Setting): boolean {
  if (isPhrase(setting.tokens)) return true;
  if (tokens[to]?.text === 's' && setting.after[0]?.text !== 's') return false;
  const [previous, first] = [tokens[from - 1], tokens[from]!];
  const opensSentence = setting.before.length === 0 && /^\P{L}*\p{Lu}/u.test(setting.claim.written);
  if (!opensSentence || !previous || from <= keyLength || COMMON_WORDS.has(first.text) || first.figure) return true;
  if (first.link !== 'none') return first.link !== 'of';
  return COMMON_WORDS.has(previous.text) && !/^(?:to|for|from|with|by|about|some)$/.test(previous.text);
}

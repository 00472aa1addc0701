import type { Range } from '../json/parse';
import type { Token } from './tokens';
import { Wording } from './wording';
import { isUnspaced } from './words';

/** The rest of a span's sentence. */
export interface Surroundings {
  before: string;
  after: string;
  /** The line that introduces the list in which the sentence stands. */
  leadIn?: string;
}

/** A span as its sentence uses it. "Paid" or "30 days" says little until the words around it are read too. */
export class Usage {
  readonly sentence: Wording;
  /** The span's tokens. The first is negated if a "not" stands just before the span. */
  readonly tokens: Token[];
  /** The sentence's tokens before, in and after the span. */
  readonly before: Token[] = [];
  readonly inside: Token[] = [];
  readonly after: Token[] = [];
  /** The sentence's tokens from the start of the span's first clause to the end of its last. */
  readonly clause: Token[];
  readonly leadIn: Token[];

  constructor(
    readonly span: Wording,
    readonly around: Surroundings,
  ) {
    const { before, after, leadIn } = around;
    const isAlone = !/[\p{L}\p{N}]/u.test(before + after);
    this.sentence = isAlone ? span : new Wording(before + span.written + after);
    const range = { start: before.length, end: before.length + span.written.length };
    for (const token of this.sentence.tokens)
      this.sideOf(isAlone ? range : this.sentence.unfold(token), range).push(token);
    const isNegated = this.inside[0]?.isNegated;
    this.tokens = span.tokens.map((token, i) => (i === 0 && isNegated ? { ...token, isNegated } : token));
    this.clause = clausesAround(this.inside, this.sentence.tokens);
    this.leadIn = leadIn ? new Wording(leadIn).tokens : [];
  }

  /** Whether the sentence has no words but the span's. */
  get isAlone(): boolean {
    return this.before.length + this.after.length === 0;
  }

  private sideOf({ start, end }: Range, span: Range): Token[] {
    return end <= span.start ? this.before : start >= span.end ? this.after : this.inside;
  }
}

/** The whole clauses of a sentence that a part of it touches. */
export function clausesAround(part: readonly Token[], sentence: readonly Token[]): Token[] {
  const [first, last] = [part[0]?.clause ?? 0, part.at(-1)?.clause ?? 0];
  return sentence.filter(({ clause }) => clause >= first && clause <= last);
}

/** Up to this many words name a thing or a value, and assert nothing on their own. Two ideographs count as a word. */
const LONGEST_PHRASE = 2;

export function isPhrase(tokens: readonly Token[]): boolean {
  if (tokens.slice(1).some(({ link }) => link === 'is')) return false;
  return tokens.reduce((words, { text }) => words + (isUnspaced(text) ? 0.5 : 1), 0) <= LONGEST_PHRASE;
}

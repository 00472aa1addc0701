// Statements that are taken out of a source must still mean what they meant in it. So each comes with its headings and its
// list's lead-in, and a gap is marked, so that two sentences from different places do not read as one thought.
import { sourceText } from '../citations/source-text';
import type { Source } from '../citations/sources';
import { printStatement, statementsOf, type Statement } from '../citations/statements';
import { memoize } from '../common/memo';
import { headingsAbove } from './headings';

/** About how many tokens a text takes: one for four ASCII characters, and nearly one for each other character. */
export function roughTokens(text: string): number {
  const ascii = text.replace(/[^\0-\x7f]/g, '').length;
  return ascii / 4.5 + (text.length - ascii) * 0.9;
}

/** Without its lead-in, which an excerpt prints once for a whole list. */
export function textOf(statement: Statement): string {
  const text = printStatement({ ...statement, leadIn: '' });
  return statement.kind === 'sentence' ? text : `(${text})`;
}

const placesIn = memoize((source: Source) => new Map(statementsOf(source).map((statement, i) => [statement, i])));

/** The statements of some sources that a judge is to see. */
export class Excerpt {
  tokens = 0;
  private readonly texts = new Map<Statement, string>();
  private readonly headings = new Set<Statement>();
  private readonly leadIns = new Set<string>();

  constructor(private readonly sources: readonly Source[]) {}

  has(statement: Statement): boolean {
    return this.texts.has(statement);
  }

  /** The statement that stands this many places after another in its source, or before it if `steps` is negative. */
  neighbourOf(statement: Statement, steps: number): Statement | undefined {
    const source = this.sourceOf(statement);
    return statementsOf(source)[placesIn(source).get(statement)! + steps];
  }

  /** The headings and the lead-in that adding a statement would bring along. */
  newContextOf(statement: Statement): string {
    const { leadIn = '' } = statement;
    const headings = headingsAbove(this.sourceOf(statement), statement).filter((heading) => !this.has(heading));
    return [...headings.map(textOf), this.leadIns.has(leadIn) ? '' : leadIn].join(' ');
  }

  /** `text` is the statement's own, or what fits of it. */
  add(statement: Statement, text: string): void {
    this.tokens += roughTokens(this.newContextOf(statement) + text);
    this.texts.set(statement, text);
    this.leadIns.add(statement.leadIn ?? '');
    for (const heading of headingsAbove(this.sourceOf(statement), statement)) {
      this.headings.add(heading);
      if (!this.has(heading)) this.texts.set(heading, textOf(heading));
    }
  }

  /** What is shown of one source, in the source's order. */
  print(source: Source): string {
    const shown = statementsOf(source).filter((statement) => this.has(statement));
    const parts = shown.map((statement, i) => {
      const [text, previous, { leadIn }] = [this.texts.get(statement)!, shown[i - 1], statement];
      if (this.headings.has(statement) && !/[:：]\**$/.test(text)) return `\n# ${text}\n`;
      const isIntroduced = !leadIn || previous?.leadIn === leadIn || (previous && textOf(previous).endsWith(leadIn));
      return (previous ? this.between(previous, statement) : '') + (isIntroduced ? text : `${leadIn} ${text}`);
    });
    return parts.join('').replace(/\n\s+/g, '\n').trim();
  }

  private between(previous: Statement, next: Statement): string {
    if (next.kind !== 'sentence') return ' ';
    if (this.neighbourOf(previous, 1) !== next) return ' … ';
    const isNewLine = sourceText(this.sourceOf(next)).text.slice(previous.end, next.start).includes('\n');
    return isNewLine && !/[.!?:。！？：]$/.test(this.texts.get(previous)!) ? '\n' : ' ';
  }

  private sourceOf(statement: Statement): Source {
    return this.sources.find((source) => placesIn(source).has(statement))!;
  }
}

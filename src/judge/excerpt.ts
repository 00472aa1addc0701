// Statements that are taken out of a source must still mean what they meant in it. So each comes with its headings and its
// list's lead-in, and a gap is marked, so that two sentences from different places do not read as one thought.
import { sourceText } from '../citations/source-text';
import type { Source } from '../citations/sources';
import { printStatement, statementsOf, type Statement } from '../citations/statements';
import { memoize } from '../common/memo';
import { headingsAt, type Heading } from './headings';

/** About how many tokens a text takes: two for nine ASCII characters, and nearly one for each other character. */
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
  /** The titles, headings and lead-ins that `tokens` already counts. */
  private readonly counted = new Set<string>();
  private readonly sourceOf: Map<Statement, Source>;

  constructor(sources: readonly Source[]) {
    this.sourceOf = new Map(sources.flatMap((source) => statementsOf(source).map((one) => [one, source] as const)));
  }

  has(statement: Statement): boolean {
    return this.texts.has(statement);
  }

  /** The statement that stands this many places after another in its source, or before it if `steps` is negative. */
  neighbourOf(statement: Statement, steps: number): Statement | undefined {
    const source = this.sourceOf.get(statement)!;
    return statementsOf(source)[placesIn(source).get(statement)! + steps];
  }

  /** The title, headings and lead-in that adding a statement would bring along. */
  newContextOf(statement: Statement): string[] {
    const { title = '' } = sourceText(this.sourceOf.get(statement)!);
    const headings = this.headingsOver(statement).filter(({ end }) => end <= statement.start);
    const context = [title, ...headings.map(({ text }) => text), statement.leadIn ?? ''];
    return [...new Set(context)].filter((text) => !this.counted.has(text));
  }

  /** `text` is the statement's own, or what fits of it. */
  add(statement: Statement, text: string): void {
    const context = this.newContextOf(statement);
    this.tokens += roughTokens(context.join('') + text);
    this.texts.set(statement, text);
    for (const part of [...context, text]) this.counted.add(part);
  }

  /** What is shown of one source, in the source's order. */
  print(source: Source): string {
    const printedHeadings = new Set<Heading>();
    let printed = '';
    let previous: Statement | undefined;
    for (const statement of statementsOf(source).filter((one) => this.has(one))) {
      const headings = this.headingsOver(statement);
      for (const [depth, heading] of headings.entries()) {
        if (!printedHeadings.has(heading)) printed += `\n${'#'.repeat(depth + 1)} ${heading.text}\n`;
        printedHeadings.add(heading);
      }
      const isHeading = headings.some(({ end }) => statement.start < end);
      if (!isHeading) {
        const { leadIn = '' } = statement;
        const isIntroduced =
          previous?.leadIn === leadIn ||
          [printed, ...headings.map(({ text }) => text)].some((text) => introduces(text, leadIn));
        const opening = previous && !printed.endsWith('\n') ? this.between(previous, statement) : '';
        printed += `${opening}${isIntroduced ? '' : `${leadIn} `}${this.texts.get(statement)}`;
      }
      previous = isHeading ? undefined : statement;
    }
    return printed.replaceAll('\n\n#', '\n#').trim();
  }

  private headingsOver(statement: Statement): Heading[] {
    return statement.kind === 'record' ? [] : headingsAt(this.sourceOf.get(statement)!, statement.start);
  }

  private between(previous: Statement, next: Statement): string {
    if (next.kind !== 'sentence') return ' ';
    const hasLeftList = previous.leadIn && previous.leadIn !== next.leadIn;
    if (this.neighbourOf(previous, 1) !== next) return hasLeftList ? '\n\n… ' : ' … ';
    if (hasLeftList) return '\n\n';
    const isNewLine = sourceText(this.sourceOf.get(next)!).text.slice(previous.end, next.start).includes('\n');
    return isNewLine && !/[.!?:。！？：]$/.test(this.texts.get(previous)!) ? '\n' : ' ';
  }
}

/** Whether a text ends with a lead-in, which always has a colon that a heading may lack. */
function introduces(text: string, leadIn: string): boolean {
  return text
    .slice(-2 * leadIn.length - 8)
    .replace(/[:：*\s]+$/, '')
    .endsWith(leadIn.slice(0, -1));
}

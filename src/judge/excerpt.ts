// Statements that are taken out of a source must still mean what they meant in it. So each comes with its headings, and a
// gap is marked, so that two sentences from different places do not read as one thought.
import { sourceText } from '../citations/source-text';
import type { Source } from '../citations/sources';
import { printStatement, statementsOf, type Statement } from '../citations/statements';
import { headingsAt, type Heading } from './headings';

/** About how many tokens a text takes: two for nine ASCII characters, and nearly one for each other character. */
export function roughTokens(text: string): number {
  const ascii = text.replace(/[^\0-\x7f]/g, '').length;
  return ascii / 4.5 + (text.length - ascii) * 0.9;
}

/** Without its lead-in, which is among its headings. */
export function textOf(statement: Statement): string {
  const text = printStatement({ ...statement, leadIn: '' });
  return statement.kind === 'sentence' ? text : `(${text})`;
}

/** The statements of some sources that a judge is to see. */
export class Excerpt {
  tokens = 0;
  private readonly texts = new Map<Statement, string>();
  /** The titles and headings that `tokens` already counts. */
  private readonly counted = new Set<string>();
  private readonly places: Map<Statement, { source: Source; index: number }>;

  constructor(sources: readonly Source[]) {
    this.places = new Map(
      sources.flatMap((source) => statementsOf(source).map((one, index) => [one, { source, index }] as const)),
    );
  }

  has(statement: Statement): boolean {
    return this.texts.has(statement);
  }

  /** The statement that stands this many places after another in its source, or before it if `steps` is negative. */
  neighbourOf(statement: Statement, steps: number): Statement | undefined {
    const { source, index } = this.places.get(statement)!;
    return statementsOf(source)[index + steps];
  }

  /** The title and headings that adding a statement would bring along. */
  newContextOf(statement: Statement): string[] {
    const { title = '' } = sourceText(this.places.get(statement)!.source);
    const headings = this.headingsOver(statement).filter(({ end }) => end <= statement.start);
    return [...new Set([title, ...headings.map(({ text }) => text)])].filter((text) => !this.counted.has(text));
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
    const printedEnds = new Set<number>();
    let printed = '';
    let previous: Statement | undefined;
    for (const statement of statementsOf(source).filter((one) => this.has(one))) {
      const headings = this.headingsOver(statement);
      for (const [depth, heading] of headings.entries()) {
        if (!printedEnds.has(heading.end)) printed += `\n${printHeading(heading, depth)}\n`;
        printedEnds.add(heading.end);
      }
      const isHeading = headings.some(({ end }) => statement.start < end);
      if (!isHeading) {
        const opening = previous && !printed.endsWith('\n') ? this.between(previous, statement) : '';
        printed += opening + this.texts.get(statement)!;
      }
      previous = isHeading ? undefined : statement;
    }
    return printed.replaceAll('\n\n#', '\n#').trim();
  }

  private headingsOver(statement: Statement): Heading[] {
    return statement.kind === 'record' ? [] : headingsAt(this.places.get(statement)!.source, statement.start);
  }

  private between(previous: Statement, next: Statement): string {
    const isGap = next.kind === 'sentence' && this.neighbourOf(previous, 1) !== next;
    const hasLeftList = this.headingsOver(previous).some(({ until }) => until <= next.start);
    if (hasLeftList) return isGap ? '\n\n… ' : '\n\n';
    if (isGap) return ' … ';
    const between = sourceText(this.places.get(next)!.source).text.slice(previous.end, next.start);
    const isNewLine = next.kind === 'sentence' && between.includes('\n');
    return isNewLine && !/[.!?:。！？：]$/.test(this.texts.get(previous)!) ? '\n' : ' ';
  }
}

/** A label gets no marks, since a marked heading would seem to hold past the end of its list. */
function printHeading({ text }: Heading, depth: number): string {
  return /[:：]$/.test(text) ? text : `${'#'.repeat(depth + 1)} ${text}`;
}

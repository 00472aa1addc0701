import { parseTags } from '../../citations/tags';
import type { Range } from '../../json/parse';

/** An underscore inside a word means nothing, and ids are full of them. */
const INLINE = /[\\`*[\]<>|~$&]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;
/** What could make a link, an image, HTML, a footnote or code. */
const ACTIVE = /[\\`[<~]/g;

/** Text that shows as it was typed, line for line. */
export function plainText(text: string): string {
  return text
    .trim()
    .split(/\r\n?|\n/)
    .map((line) =>
      plainLine(line)
        .replace(/^(?:(?=[#=+-])|\d+(?=[.)](?: |$)))/, '$&\\')
        .replace(/^(?=.)/, indentOf(line)),
    )
    .join('\n')
    .replace(/(?<=.)\n(?=.)/g, '  \n');
}

export function plainLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim().replace(INLINE, '\\$&');
}

function indentOf(line: string): string {
  return '&nbsp;'.repeat(/^[ \t]*/.exec(line)![0].length);
}

export function codeBlock(code: string, language: string): string {
  const fence = '`'.repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `${fence}${language}\n${code.replace(/\r\n?/g, '\n')}\n${fence}`;
}

/**
 * A model's Markdown keeps its emphasis, lists, tables and code, but loads and links nothing, and cannot pass for a turn
 * or a footnote. Each `mark` goes in at its offset, or after the code that holds it.
 */
export function safeMarkdown(text: string, marks: { at: number; mark: string }[]): string {
  const waiting = marks.toSorted((a, b) => b.at - a.at);
  let written = '';
  let copied = 0;
  let followsMark = false;
  const copyTo = (end: number): void => {
    const prose = text.slice(copied, end).replace(/\r\n?/g, '\n').replace(ACTIVE, '\\$&');
    // After a footnote's mark, these would make it a link or a definition.
    written += followsMark ? prose.replace(/^[(:]/, '\\$&') : prose;
    followsMark &&= prose === '';
    copied = Math.max(copied, end);
  };
  const copyProseTo = (end: number): void => {
    while (waiting.length > 0 && waiting.at(-1)!.at <= end) {
      const { at, mark } = waiting.pop()!;
      copyTo(at);
      written += mark;
      followsMark = true;
    }
    copyTo(end);
  };
  const blocks: string[] = [];
  // Headings of the top two levels are the transcript's own, and a rule right under a line would make it one.
  const endBlock = (): void => {
    blocks.push(
      written
        .replace(/^([ \t>*+\d.)-]*)#{1,2}(?=\s|$)/gm, '$1###')
        .replace(/^([ \t>]*)(?=(?:=+|-+)[ \t]*$)/gm, '$1\n$1')
        .trim(),
    );
    written = '';
  };
  for (const { start, end } of codeIn(text)) {
    copyProseTo(start);
    const code = text.slice(start, end);
    const [, language, lines] = /^(?:`{3,}|~{3,})([\w+-]*)[^\n`]*\n([^]*)$/.exec(code) ?? [];
    if (isIndented(code)) {
      endBlock();
      blocks.push(codeBlock(withoutMargin(code), ''));
    } else if (lines === undefined) {
      // A table would cut the code at a bar, and what follows would count as Markdown.
      written += /^(`+)(?!`)[^|\r\n]*[^`|\r\n]\1$/.test(code) ? code : plainLine(code);
    } else {
      endBlock();
      blocks.push(codeBlock(lines.replace(/(?:^|\n)[ \t>]*(?:`{3,}|~{3,})$/, ''), language!));
    }
    [copied, followsMark] = [end, false];
  }
  copyProseTo(text.length);
  endBlock();
  return blocks.filter(Boolean).join('\n\n');
}

const isIndented = (code: string): boolean => /^[ \t>]/.test(code);

/** The lines of an indented block come one by one, and are joined here. */
function codeIn(text: string): Range[] {
  const ranges: Range[] = [];
  for (const { start, end } of parseTags(text).code) {
    const last = ranges.at(-1);
    const goesOn = last && [last.start, start].every((at) => isIndented(text[at]!));
    if (goesOn && /^[\s>]*$/.test(text.slice(last.end, start))) last.end = end;
    else ranges.push({ start, end });
  }
  return ranges;
}

function withoutMargin(code: string): string {
  const margins = code.match(/^[ \t>]*?(?: {4}|\t)[ \t]*(?=\S)/gm) ?? [];
  const width = margins.reduce((least, { length }) => Math.min(least, length), margins[0]?.length ?? 0);
  return code.replace(new RegExp(`^[ \\t>]{0,${width}}`, 'gm'), '').trimEnd();
}

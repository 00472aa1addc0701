import { writeGrid } from '../grid';
import { OutlineWriter, type Outline } from '../outline';
import { readHtmlTable, type HtmlTable } from './table';
import { visiblePieces } from './visible';

const PARAGRAPHS =
  'p div section article main header footer aside blockquote pre ul ol dl table figure hr h1 h2 h3 h4 h5 h6';

/** What parts an element from its neighbours. Of several in a row, the last in this list wins. */
const GAPS = ['', ' ', ' | ', '\n', '\n\n'] as const;
type Gap = (typeof GAPS)[number];

const GAP_OF = new Map<string, Gap>([
  ...['td', 'th'].map((tag) => [tag, ' | '] as const),
  ...['br', 'li', 'tr', 'dt', 'dd', 'caption', 'figcaption', 'summary'].map((tag) => [tag, '\n'] as const),
  ...PARAGRAPHS.split(' ').map((tag) => [tag, '\n\n'] as const),
]);

/** The text that a reader of the page sees. */
export function outlineHtml(html: string): Outline {
  const { pieces, title } = visiblePieces(html);
  const page = new PageWriter();
  for (let at = 0; at < pieces.length; at++) {
    const piece = pieces[at]!;
    if (piece.kind === 'text') page.writeText(piece.text, piece.line, piece.isVerbatim);
    else if (piece.kind === 'close') page.close(piece.tag);
    else page.open(piece.tag);
    if (piece.kind !== 'open' || piece.tag !== 'table') continue;
    const table = readHtmlTable(pieces, at);
    if (!table) continue;
    page.writeTable(table, piece.line);
    at = table.end - 1;
  }
  return { ...page.writer, title: title.replace(/\s+/g, ' ').trim() || undefined };
}

class PageWriter {
  readonly writer = new OutlineWriter();
  private heading: { start: number; text: string } | undefined;
  private gap: Gap = '';

  constructor() {
    this.writer.sections.push({ start: 0 });
  }

  open(tag: string): void {
    this.widenGap(GAP_OF.get(tag));
    if (/^h[1-6]$/.test(tag)) this.heading = { start: 0, text: '' };
  }

  close(tag: string): void {
    const { heading, writer } = this;
    this.widenGap(GAP_OF.get(tag));
    if (!heading || !/^h[1-6]$/.test(tag)) return;
    const text = heading.text.replace(/\s+/g, ' ').trim();
    const level = Number(tag[1]);
    if (text) writer.sections.push({ start: heading.start, heading: { level, text, end: writer.text.length } });
    this.heading = undefined;
  }

  writeText(text: string, line: number, isVerbatim: boolean): void {
    text.split('\n').forEach((part, i) => {
      const words = isVerbatim ? part : part.replace(/[ \t]+/g, ' ').replace(/^ | $/g, '');
      if (i > 0 || (!isVerbatim && /^[ \t]/.test(part))) this.widenGap(isVerbatim ? '\n' : ' ');
      if (words !== '') this.write(words, line + i);
      if (!isVerbatim && /[ \t]$/.test(part)) this.widenGap(' ');
    });
  }

  writeTable({ caption, rows, headerRows }: HtmlTable, line: number): void {
    // A heading that was never closed ends here.
    this.heading = undefined;
    if (caption) this.write(caption, line);
    if (caption) this.widenGap('\n');
    if (rows.length === 0) return;
    this.write('', line);
    writeGrid(this.writer, rows, headerRows);
  }

  private write(words: string, line: number): void {
    const { heading, writer } = this;
    const gap = writer.text === '' ? '' : this.gap;
    if (heading?.text === '') heading.start = writer.text.length + gap.length;
    if (heading) heading.text += gap + words;
    writer.write(gap + words, line);
    this.gap = '';
  }

  private widenGap(gap: Gap = ''): void {
    if (GAPS.indexOf(gap) > GAPS.indexOf(this.gap)) this.gap = gap;
  }
}

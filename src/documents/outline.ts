import type { Origin } from '../citations/origin';
import type { Range } from '../json/parse';
import { countAtOrBelow } from '../common/sorted';

/** A file's text with its structure, whatever its format was. */
export interface Outline {
  title?: string | undefined;
  text: string;
  /** In order. Text before the first is left out. */
  sections: Section[];
  /** What part of the file gave no text, if one did. */
  warning?: string | undefined;
  /** Where a range of the text is in the file. */
  place: (range: Range) => Omit<Origin, 'file'>;
}

/** A heading with its text, a record, or a page. It ends where the next one starts. */
export interface Section {
  start: number;
  heading?: { level: number; text: string; end: number };
  /** A page is never joined to the one before, since an origin names only one. */
  isPage?: boolean;
  /** For a table's row: the names of the columns, which a chunk that starts here must repeat. */
  tableHeader?: string | undefined;
}

/** For each section, the sections whose headings it stands under, outermost first. Its own is among them. */
export function enclosingSections<Kind extends Section>(sections: readonly Kind[]): Kind[][] {
  let open: Kind[] = [];
  return sections.map((section) => {
    const level = section.heading?.level;
    if (level) open = [...open.filter(({ heading }) => heading!.level < level), section];
    return open;
  });
}

/** Builds a text from pieces, and remembers which line of the file each came from. */
export class OutlineWriter {
  text = '';
  readonly sections: Section[] = [];
  private readonly starts: number[] = [];
  private readonly lines: { line: number; endLine: number }[] = [];

  write(piece: string, line: number, endLine = line): void {
    this.starts.push(this.text.length);
    this.lines.push({ line, endLine });
    this.text += piece;
  }

  writeRecord(record: string, line: number, endLine = line): void {
    this.sections.push({ start: this.text.length });
    this.write(`${record}\n`, line, endLine);
  }

  readonly place = ({ start, end }: Range): Omit<Origin, 'file'> => {
    const linesAt = (offset: number): { line: number; endLine: number } =>
      this.lines[countAtOrBelow(this.starts, offset) - 1]!;
    return { line: linesAt(start).line, endLine: linesAt(end - 1).endLine };
  };
}

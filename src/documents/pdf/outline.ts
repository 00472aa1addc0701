import { readFile } from 'node:fs/promises';
import { getDocumentProxy } from 'unpdf';
import { Unreadable } from '../file-text';
import { writeGrid } from '../grid';
import { OutlineWriter, type Outline } from '../outline';
import { bandsOf, type TextItem } from './lines';
import { markStruckOut, withoutStruckOut, type Page } from './struck-out';
import { blocksOf } from './tables';

export async function outlinePdf(file: string): Promise<Outline> {
  const pages = await readItems(file);
  const blank = pages.flatMap((items, i) => (items.every(({ str }) => str.trim() === '') ? i + 1 : []));
  if (blank.length === pages.length) throw new Unreadable('it has no text; a scanned PDF needs OCR first');
  // The writer's lines are pages here.
  const writer = new OutlineWriter();
  pages.forEach((items, i) => {
    writer.sections.push({ start: writer.text.length, isPage: true });
    writePage(writer, items, i + 1);
  });
  return {
    ...writer,
    place: (range) => ({ page: writer.place(range).line! }),
    warning: blank.length > 0 ? `no text on page ${blank.join(', ')}, which may be scanned` : undefined,
  };
}

/** The text of each page, as its chunks have it. */
export async function readPages(file: string): Promise<string[]> {
  const { text, sections } = await outlinePdf(file);
  const starts = sections.filter(({ isPage }) => isPage).map(({ start }) => start);
  return starts.map((start, i) => text.slice(start, starts[i + 1]).trimEnd());
}

function writePage(writer: OutlineWriter, items: TextItem[], page: number): void {
  for (const block of blocksOf(bandsOf(items))) {
    if (block.kind === 'text') {
      writer.write(tidy(block.text).trimEnd(), page);
    } else {
      const rows = block.rows.map((cells) => ({ cells: cells.map(tidy), line: page, endLine: page }));
      writeGrid(writer, rows, 1);
    }
    writer.write('\n', page);
  }
}

async function readItems(file: string): Promise<TextItem[][]> {
  const bytes = new Uint8Array(await readFile(file));
  let needsCharacterMap = false;
  // Without the map PDF.js drops the font's text in silence, so the request for one is noted.
  class BinaryDataFactory {
    fetch({ kind }: { kind: string }): Promise<never> {
      needsCharacterMap ||= kind === 'cMapUrl';
      return Promise.reject(new Error('Not bundled.'));
    }
  }
  const pages: TextItem[][] = [];
  try {
    // Looking for struck-out text reads all that a page draws. A size of 0 keeps its images from being decoded.
    const pdf = await getDocumentProxy(bytes, {
      verbosity: 0,
      maxImageSize: 0,
      useWorkerFetch: false,
      BinaryDataFactory,
    });
    try {
      for (let number = 1; number <= pdf.numPages; number++) {
        const page = await pdf.getPage(number);
        pages.push(await markStruckOut(page, await itemsOf(page)));
        page.cleanup();
      }
    } finally {
      void pdf.loadingTask.destroy();
    }
  } catch (error) {
    const isLocked = (error as Error).name === 'PasswordException';
    throw new Unreadable(
      isLocked ? 'it is encrypted; save a copy without the password' : 'it is corrupt, or not a PDF',
    );
  }
  if (needsCharacterMap) throw new Unreadable('it uses a CJK font that it does not embed; print it to a new PDF first');
  return pages;
}

interface Tag {
  role?: string;
  id?: string;
  children?: Tag[];
}

/** Word and browsers tag each table cell, which tells cells apart even where they stand as close as words do. */
async function itemsOf(page: Page): Promise<TextItem[]> {
  const cells = new Map<string, Tag>();
  const visit = (tag: Tag, outerCell: Tag | undefined): void => {
    const cell = tag.role === 'TD' || tag.role === 'TH' ? tag : outerCell;
    if (tag.id && cell) cells.set(tag.id, cell);
    for (const child of tag.children ?? []) visit(child, cell);
  };
  // The text can be read without its tags, so damaged ones do not matter.
  visit((await page.getStructTree().catch(() => undefined)) ?? {}, undefined);
  const { items } = await page.getTextContent({ includeMarkedContent: cells.size > 0 });
  const open: (Tag | undefined)[] = [];
  return items.flatMap((item) => {
    if ('str' in item) return { ...item, cell: open.at(-1) };
    if (item.type === 'endMarkedContent') open.pop();
    else open.push(cells.get(item.id) ?? open.at(-1));
    return [];
  });
}

/** Fonts often map 日 to the radical that looks like it, and a line of Chinese may end in the middle of a word. */
function tidy(text: string): string {
  return withoutStruckOut(text)
    .replace(/[\u2f00-\u2fd5\ufb00-\ufb06]/g, (char) => char.normalize('NFKC'))
    .replace(/(?<=[^\n]{20}[\u3001\u3041-\u9fff，])\n(?=[\u3041-\u9fff])/g, '');
}

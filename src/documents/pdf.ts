import { readFile } from 'node:fs/promises';
import { extractText, getDocumentProxy } from 'unpdf';
import { countAtOrBelow } from '../common/sorted';
import { Unreadable } from './file-text';
import type { Outline } from './outline';

export async function outlinePdf(file: string): Promise<Outline> {
  const pages = await readPages(file);
  const blank = pages.flatMap((page, i) => (page.trim() === '' ? i + 1 : []));
  if (blank.length === pages.length) throw new Unreadable('it has no text; a scanned PDF needs OCR first');
  let length = 0;
  const starts = pages.map((page) => (length += page.length + 1) - page.length - 1);
  return {
    text: pages.join('\n'),
    sections: starts.map((start) => ({ start, isPage: true })),
    place: ({ start }) => ({ page: countAtOrBelow(starts, start) }),
    warning: blank.length > 0 ? `no text on page ${blank.join(', ')}, which may be scanned` : undefined,
  };
}

export async function readPages(file: string): Promise<string[]> {
  const bytes = new Uint8Array(await readFile(file));
  let needsCharacterMap = false;
  // Without the map PDF.js drops the font's text in silence, so the request for one is noted.
  class BinaryDataFactory {
    fetch({ kind }: { kind: string }): Promise<never> {
      needsCharacterMap ||= kind === 'cMapUrl';
      return Promise.reject(new Error('Not bundled.'));
    }
  }
  let pages: string[];
  try {
    const pdf = await getDocumentProxy(bytes, { verbosity: 0, useWorkerFetch: false, BinaryDataFactory });
    pages = (await extractText(pdf).finally(() => void pdf.loadingTask.destroy())).text;
  } catch (error) {
    const isLocked = (error as Error).name === 'PasswordException';
    throw new Unreadable(
      isLocked ? 'it is encrypted; save a copy without the password' : 'it is corrupt, or not a PDF',
    );
  }
  if (needsCharacterMap) throw new Unreadable('it uses a CJK font that it does not embed; print it to a new PDF first');
  return pages.map(tidy);
}

/** Fonts often map 日 to the radical that looks like it, and a line of Chinese may end in the middle of a word. */
function tidy(page: string): string {
  return page
    .replace(/[\u2f00-\u2fd5\ufb00-\ufb06]/g, (char) => char.normalize('NFKC'))
    .replace(/(?<=[^\n]{20}[\u3001\u3041-\u9fff，])\n(?=[\u3041-\u9fff])/g, '');
}

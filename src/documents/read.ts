import path from 'node:path';
import { printOrigin } from '../citations/origin';
import { readTextFile, whyUnreadable } from '../files/text-file';
import { pathFrom } from '../trust/paths';
import { chunksOf } from './chunk';
import { checkReadable, Unreadable, withPlainLineEnds } from './file-text';
import { formatOf, type Format } from './formats';
import type { Outline } from './outline';
import { outlineMarkdown, outlineText } from './prose';

/** A chunk as it is written into a chat, or given as a search result. */
export type FileDocument = { title: string; text: string; origin: string };

/** A file that gave nothing has a `problem`, and one that gave only a part may have one. */
export interface FileReading {
  documents: FileDocument[];
  problem: string | undefined;
}

/** `folder` is the chat's, which origins are relative to. A file of no known format is read as text. */
export async function readDocuments(file: string, folder: string): Promise<FileReading> {
  try {
    await checkReadable(file);
    const outline = await outlineFile(file, formatOf(file));
    const documents = documentsOf(outline, file, folder);
    return { documents, problem: documents.length === 0 ? 'it has no text' : outline.warning };
  } catch (error) {
    return { documents: [], problem: whyUnreadable(error) };
  }
}

/** Text that is already in hand, such as the editor's selection, which starts at `firstLine` of its file. */
export function excerptDocuments(text: string, file: string, firstLine: number, folder: string): FileDocument[] {
  const outline = formatOf(file) === 'markdown' ? outlineMarkdown : outlineText;
  return documentsOf(outline(withPlainLineEnds(text), firstLine), file, folder);
}

async function outlineFile(file: string, format: Format | undefined): Promise<Outline> {
  if (format === 'pdf') return (await import('./pdf')).outlinePdf(file);
  const text = withPlainLineEnds(await readTextFile(file));
  if (text.includes('\0')) throw new Unreadable('it is binary, or not UTF-8 text');
  if (format === 'markdown') return outlineMarkdown(text);
  if (format === 'html') return (await import('./html')).outlineHtml(text);
  if (format === 'table') return (await import('./records')).outlineTable(text, file);
  if (format === 'json') return (await import('./records')).outlineJson(text);
  return outlineText(text);
}

function documentsOf(outline: Outline, file: string, folder: string): FileDocument[] {
  const relative = pathFrom(folder, file);
  return chunksOf(outline).map((chunk) => {
    const { headings } = chunk;
    const isTitled = outline.sections.some(
      ({ heading }, i) => i < 3 && heading?.level === 1 && heading.text === headings[0],
    );
    const name = outline.title ?? (isTitled ? headings[0]! : path.basename(file));
    return {
      title: [...new Set([name, ...headings])].join(' › '),
      text: outline.text.slice(chunk.start, chunk.end),
      origin: printOrigin({ file: relative, ...outline.place(chunk) }),
    };
  });
}

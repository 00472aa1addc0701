import path from 'node:path';
import { printOrigin } from '../citations/origin';
import { countAtOrBelow } from '../common/sorted';
import { pathFrom } from '../trust/paths';
import { chunksOf } from './chunk';
import { checkReadable, problemOf, readPlainText, withPlainLineEnds } from './file-text';
import type { Skipped } from './folder';
import { formatOf } from './formats';
import type { Outline } from './outline';
import { outlineMarkdown, outlineText } from './prose';

/** A chunk as it is written into a chat, or given as a search result. */
export type FileDocument = { title: string; text: string; origin: string };

export interface FileReading {
  documents: FileDocument[];
  /** Set if the file gave nothing, or only a part. */
  skipped: Skipped | undefined;
}

/** `folder` is the chat's, which origins are relative to. A file of no known format is read as text. */
export async function readDocuments(file: string, folder: string, encoding?: string): Promise<FileReading> {
  try {
    await checkReadable(file);
    const outline = await outlineFile(file, encoding);
    const documents = documentsOf(outline, file, folder);
    const problem = documents.length === 0 ? 'it has no text' : outline.warning;
    return { documents, skipped: problem ? { file, problem } : undefined };
  } catch (error) {
    const { kind, message } = problemOf(error);
    return { documents: [], skipped: { file, problem: message, needsEncoding: kind === 'encoding' } };
  }
}

/** A folder mixes files from many programs, so there `encoding` applies only to those that cannot be read without it. */
export async function readFolderMember(file: string, folder: string, encoding?: string): Promise<FileReading> {
  const reading = await readDocuments(file, folder);
  return encoding && reading.skipped?.needsEncoding ? readDocuments(file, folder, encoding) : reading;
}

/** Text that is already in hand, such as the editor's selection, which starts at `firstLine` of its file. */
export function excerptDocuments(text: string, file: string, firstLine: number, folder: string): FileDocument[] {
  const outline = formatOf(file) === 'markdown' ? outlineMarkdown : outlineText;
  return documentsOf(outline(withPlainLineEnds(text), firstLine), file, folder);
}

async function outlineFile(file: string, encoding: string | undefined): Promise<Outline> {
  const format = formatOf(file);
  if (format === 'pdf') return (await import('./pdf/outline')).outlinePdf(file);
  if (format === 'docx') return (await import('./docx')).outlineDocx(file);
  const text = await readPlainText(file, encoding);
  if (format === 'markdown') return outlineMarkdown(text);
  if (format === 'html') return (await import('./html/outline')).outlineHtml(text);
  if (format === 'table') return (await import('./records')).outlineTable(text, file);
  if (format === 'json') return (await import('./records')).outlineJson(text);
  return outlineText(text);
}

function documentsOf(outline: Outline, file: string, folder: string): FileDocument[] {
  const relative = pathFrom(folder, file);
  const starts = outline.sections.map(({ start }) => start);
  return chunksOf(outline).map((chunk) => {
    const { headings } = chunk;
    const isTitled = outline.sections.some(
      ({ heading }, i) => i < 3 && heading?.level === 1 && heading.text === headings[0],
    );
    const name = outline.title ?? (isTitled ? headings[0]! : path.basename(file));
    const { tableHeader } = outline.sections[countAtOrBelow(starts, chunk.start) - 1]!;
    return {
      title: [...new Set([name, ...headings])].join(' › '),
      text: (tableHeader ? `${tableHeader}\n` : '') + outline.text.slice(chunk.start, chunk.end),
      origin: printOrigin({ file: relative, ...outline.place(chunk) }),
    };
  });
}

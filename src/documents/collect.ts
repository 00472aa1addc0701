import { statSync } from 'node:fs';
import { listFolder, type Listing, type Skipped } from './folder';
import { readDocuments, readFolderMember, type FileDocument, type FileReading } from './read';

/** The work that may take long, so that the editor can hand it to a thread. */
export interface DocumentReader {
  listPaths(paths: string[]): Listing | Promise<Listing>;
  readDocuments(file: string, folder: string, encoding?: string): Promise<FileReading>;
  readFolderMember(file: string, folder: string, encoding?: string): Promise<FileReading>;
}

export const localReader: DocumentReader = {
  readDocuments,
  readFolderMember,
  listPaths(paths) {
    const listings = paths.map((one) =>
      statSync(one, { throwIfNoEntry: false })?.isDirectory() ? listFolder(one) : { files: [one], skipped: [] },
    );
    return {
      files: [...new Set(listings.flatMap(({ files }) => files))],
      skipped: listings.flatMap(({ skipped }) => skipped),
    };
  },
};

export interface Collection {
  documents: FileDocument[];
  /** The files that gave nothing, or only a part. */
  skipped: Skipped[];
}

/** Reads files and folders, given by absolute paths. One bad file does not stop the rest. */
export async function collectDocuments(
  reader: DocumentReader,
  paths: string[],
  folder: string,
  onFile: (file: string, index: number, count: number) => void,
  encoding?: string,
): Promise<Collection> {
  const { files, skipped } = await reader.listPaths(paths);
  const named = new Set(paths);
  const documents: FileDocument[][] = [];
  for (const [index, file] of files.entries()) {
    onFile(file, index, files.length);
    const reading = await reader[named.has(file) ? 'readDocuments' : 'readFolderMember'](file, folder, encoding);
    documents.push(reading.documents);
    if (reading.skipped) skipped.push(reading.skipped);
  }
  return { documents: documents.flat(), skipped };
}

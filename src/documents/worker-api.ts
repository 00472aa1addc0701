import type { DocumentReader } from './collect';
import type { FileDocument } from './read';
import type { SearchRequest, SearchResult } from './search';

/** What the editor asks of the thread that reads and searches files. */
export interface DocumentsApi extends DocumentReader {
  excerptDocuments(text: string, file: string, firstLine: number, folder: string): FileDocument[];
  readPages(file: string): Promise<string[]>;
  readWordText(file: string): Promise<string>;
  search(id: number, request: SearchRequest): Promise<SearchResult>;
  stopSearch(id: number): void;
}

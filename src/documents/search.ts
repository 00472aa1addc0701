import { statSync } from 'node:fs';
import MiniSearch from 'minisearch';
import { listFolder, type Listing, type Skipped } from './folder';
import { readDocuments, readFolderMember, type FileDocument } from './read';
import { stampOf } from './stamp';
import { termsOf, weightOf } from './terms';

export interface SearchRequest {
  /** The folder to search, or one file. Absolute, like `folder`, which is what origins are relative to. */
  root: string;
  folder: string;
  query: string;
  top: number;
  encoding?: string | undefined;
}

export interface SearchResult {
  documents: FileDocument[];
  /** The files that could not be read, each the first time that it is met. */
  skipped: Skipped[];
  /** Set if no file gave any text: why the first did not. */
  unreadable: Skipped | undefined;
}

export type SearchFolder = (request: SearchRequest, signal: AbortSignal) => Promise<SearchResult>;

/** Keeps an index for each folder that it is asked about. */
export function createSearch(): SearchFolder {
  const indexes = new Map<string, FolderIndex>();
  return (request, signal) => {
    const key = `${request.root}\0${request.folder}\0${request.encoding}`;
    if (!indexes.has(key)) indexes.set(key, new FolderIndex());
    return indexes.get(key)!.search(request, signal);
  };
}

/** Waiting for each file in turn would take longer than indexing it. */
const FILES_AT_ONCE = 8;

/** Plain BM25 with its usual settings. MiniSearch's own add a reward for each term, which favours common words. */
const BM25 = { k: 1.2, b: 0.75, d: 0 };

class FolderIndex {
  private readonly index = new MiniSearch<{ id: number; text: string }>({
    fields: ['text'],
    tokenize: termsOf,
    // MiniSearch tries each first letter in turn, which is slow among thousands of ideographs. Escaped, there are few.
    processTerm: encodeURIComponent,
    searchOptions: {
      bm25: BM25,
      boostTerm: (term) => weightOf(decodeURIComponent(term)),
      tokenize: (query) => [...new Set(termsOf(query))],
    },
  });
  private readonly files = new Map<string, { stamp: string; ids: number[]; skipped: Skipped | undefined }>();
  private readonly documents = new Map<number, FileDocument>();
  private lastId = 0;
  private queue: Promise<unknown> = Promise.resolve();

  /** Searches take turns, so that parallel calls read each file once. */
  search(request: SearchRequest, signal: AbortSignal): Promise<SearchResult> {
    const result = this.queue.then(async () => {
      const skipped = await this.refresh(request, signal);
      const unreadable = this.documents.size > 0 ? undefined : ([...this.files.values()][0]?.skipped ?? skipped[0]);
      return { documents: this.best(request), skipped, unreadable };
    });
    this.queue = result.catch(() => {});
    return result;
  }

  /** What has been read before a stop stays, so the next search carries on from there. */
  private async refresh({ root, folder, encoding }: SearchRequest, signal: AbortSignal): Promise<Skipped[]> {
    const isFolder = statSync(root).isDirectory();
    const read = isFolder ? readFolderMember : readDocuments;
    const listing: Listing = isFolder ? listFolder(root) : { files: [root], skipped: [] };
    const skipped = this.files.size === 0 ? listing.skipped : [];
    const listed = new Set(listing.files);
    for (const file of this.files.keys()) if (!listed.has(file)) this.forget(file);
    const stale = listing.files
      .map((file) => ({ file, stamp: stampOf(file) }))
      .filter(({ file, stamp }) => this.files.get(file)?.stamp !== stamp);
    for (let first = 0; first < stale.length; first += FILES_AT_ONCE) {
      signal.throwIfAborted();
      const batch = stale.slice(first, first + FILES_AT_ONCE);
      const readings = await Promise.all(batch.map(({ file }) => read(file, folder, encoding)));
      batch.forEach(({ file, stamp }, i) => {
        const reading = readings[i]!;
        if (reading.skipped) skipped.push(reading.skipped);
        this.forget(file);
        this.files.set(file, {
          stamp,
          ids: reading.documents.map((one) => this.remember(one)),
          skipped: reading.skipped,
        });
      });
    }
    return skipped;
  }

  private remember(document: FileDocument): number {
    const id = ++this.lastId;
    this.index.add(entryOf(id, document));
    this.documents.set(id, document);
    return id;
  }

  private forget(file: string): void {
    for (const id of this.files.get(file)?.ids ?? []) {
      this.index.remove(entryOf(id, this.documents.get(id)!));
      this.documents.delete(id);
    }
    this.files.delete(file);
  }

  /** Ties go by origin, so that the result does not depend on which file changed last. */
  private best({ query, top }: SearchRequest): FileDocument[] {
    // MiniSearch multiplies each score by the number of terms that matched, which again favours common words.
    const hits = this.index.search(query).map(({ id, score, queryTerms }) => ({
      score: score / queryTerms.length,
      document: this.documents.get(id as number)!,
    }));
    const byOrigin = (a: string, b: string): number => Number(a > b) - Number(a < b);
    hits.sort((a, b) => b.score - a.score || byOrigin(a.document.origin, b.document.origin));
    return hits.slice(0, top).map(({ document }) => document);
  }
}

function entryOf(id: number, { title, text }: FileDocument): { id: number; text: string } {
  return { id, text: `${title}\n${text}` };
}

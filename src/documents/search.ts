import { statSync } from 'node:fs';
import { Bm25Index } from './bm25';
import { listFolder, type Listing, type Skipped } from './folder';
import { readDocuments, type FileDocument } from './read';
import { stampOf } from './stamp';

export interface SearchRequest {
  /** The folder to search, or one file. Absolute, like `folder`, which is what origins are relative to. */
  root: string;
  folder: string;
  query: string;
  top: number;
}

export interface SearchResult {
  documents: FileDocument[];
  /** The files that could not be read, each the first time that it is met. */
  skipped: Skipped[];
}

export type SearchFolder = (request: SearchRequest, signal: AbortSignal) => Promise<SearchResult>;

/** Keeps an index for each folder that it is asked about. */
export function createSearch(): SearchFolder {
  const indexes = new Map<string, FolderIndex>();
  return (request, signal) => {
    const key = `${request.root}\0${request.folder}`;
    if (!indexes.has(key)) indexes.set(key, new FolderIndex());
    return indexes.get(key)!.search(request, signal);
  };
}

/** Waiting for each file in turn would take longer than indexing it. */
const FILES_AT_ONCE = 8;

class FolderIndex {
  private index = new Bm25Index();
  private readonly files = new Map<string, { stamp: string; ids: number[] }>();
  private readonly documents = new Map<number, FileDocument>();
  private queue: Promise<unknown> = Promise.resolve();

  /** Searches take turns, so that parallel calls read each file once. */
  search(request: SearchRequest, signal: AbortSignal): Promise<SearchResult> {
    const result = this.queue.then(async () => {
      const skipped = await this.refresh(request, signal);
      return { documents: this.best(request), skipped };
    });
    this.queue = result.catch(() => {});
    return result;
  }

  /** What has been read before a stop stays, so the next search carries on from there. */
  private async refresh({ root, folder }: SearchRequest, signal: AbortSignal): Promise<Skipped[]> {
    const listing: Listing = statSync(root).isDirectory() ? listFolder(root) : { files: [root], skipped: [] };
    const skipped = this.files.size === 0 ? listing.skipped : [];
    const listed = new Set(listing.files);
    for (const file of this.files.keys()) if (!listed.has(file) || this.index.isWasteful) this.forget(file);
    if (this.files.size === 0) this.index = new Bm25Index();
    const stale = listing.files
      .map((file) => ({ file, stamp: stampOf(file) }))
      .filter(({ file, stamp }) => this.files.get(file)?.stamp !== stamp);
    for (let first = 0; first < stale.length; first += FILES_AT_ONCE) {
      signal.throwIfAborted();
      const batch = stale.slice(first, first + FILES_AT_ONCE);
      const readings = await Promise.all(batch.map(({ file }) => readDocuments(file, folder)));
      batch.forEach(({ file, stamp }, i) => {
        const { documents, problem } = readings[i]!;
        if (problem) skipped.push({ file, problem });
        this.forget(file);
        this.files.set(file, { stamp, ids: documents.map((one) => this.remember(one)) });
      });
    }
    return skipped;
  }

  private remember(document: FileDocument): number {
    const id = this.index.add(`${document.title}\n${document.text}`);
    this.documents.set(id, document);
    return id;
  }

  private forget(file: string): void {
    for (const id of this.files.get(file)?.ids ?? []) {
      this.index.remove(id);
      this.documents.delete(id);
    }
    this.files.delete(file);
  }

  /** Ties go by origin, so that the result does not depend on which file changed last. */
  private best({ query, top }: SearchRequest): FileDocument[] {
    const scores = this.index.score(query);
    const least = Math.max(scores.toSorted().at(-top) ?? 0, Number.MIN_VALUE);
    const hits: { score: number; document: FileDocument }[] = [];
    scores.forEach((score, id) => score >= least && hits.push({ score, document: this.documents.get(id)! }));
    const byOrigin = (a: string, b: string): number => Number(a > b) - Number(a < b);
    hits.sort((a, b) => b.score - a.score || byOrigin(a.document.origin, b.document.origin));
    return hits.slice(0, top).map(({ document }) => document);
  }
}

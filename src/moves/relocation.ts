import { existsSync } from 'node:fs';
import path from 'node:path';
import { contains, isOnOtherShare, pathFrom, type PathScope } from '../trust/paths';

/** A file or a folder that gets another path. Both paths are absolute. */
export interface Move {
  from: string;
  to: string;
}

/** Where a file is once the moves are made. */
export function placeAfter(moves: readonly Move[], file: string): string {
  const move = moves.find(({ from }) => contains(from, file));
  return move ? path.join(move.to, path.relative(move.from, file)) : file;
}

/** Where the paths of one file start, before and after some moves. A copy has two places, although nothing moves. */
export interface Places {
  before: PathScope;
  after: PathScope;
  moves: readonly Move[];
}

/** What moves mean for the paths in one file. It gives the same answers before and after they are made. */
export class Relocation {
  readonly before: PathScope;
  readonly after: PathScope;
  readonly moves: readonly Move[];
  private readonly known = new Map<string, string>();

  constructor({ before, after, moves }: Places) {
    [this.before, this.after, this.moves] = [before, after, moves];
  }

  /** The path that leads to the same file afterwards. One that leads nowhere stays, since it may be no path at all. */
  rewrite(written: string): string {
    if (!this.known.has(written)) this.known.set(written, this.rewriteOnce(written));
    return this.known.get(written)!;
  }

  /** Whether the path, as it is written, leads to its file afterwards. */
  holdsAfterwards(written: string): boolean {
    const asWritten = path.resolve(this.after.folder, written);
    return this.exists(written) ? this.rewrite(written) === written : this.isOnDisk(asWritten);
  }

  exists(written: string): boolean {
    const target = path.resolve(this.before.folder, written);
    return [target, placeAfter(this.moves, target)].some((file) => this.isOnDisk(file));
  }

  private rewriteOnce(written: string): string {
    const target = placeAfter(this.moves, path.resolve(this.before.folder, written));
    if (written === '' || target === path.resolve(this.after.folder, written) || !this.exists(written)) return written;
    if (path.isAbsolute(written)) return target;
    const relative = pathFrom(this.after.folder, target);
    const keepsDot = written.startsWith('./') && !/^\.\.?(\/|$)/.test(relative) && !path.isAbsolute(relative);
    return keepsDot ? `./${relative}` : relative;
  }

  private isOnDisk(file: string): boolean {
    return !isOnOtherShare(file, this.before.folder) && existsSync(file);
  }
}

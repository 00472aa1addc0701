import fs from 'node:fs';
import { temporary } from './leftovers';

const CHUNK_BYTES = 2 ** 20;

/**
 * Copies a finished draft into the file itself, for when a rename would cut the file off from its hard links, its owner
 * or a program that has it open. Gives false if `isUnchanged` says that the file is no longer the one that was read.
 *
 * A backup stands beside the file meanwhile: it undoes a failed copy, and outlives a kill. Nothing here is
 * asynchronous, so Ctrl-C takes effect only afterwards.
 */
export function overwrite(file: string, draft: string, isUnchanged: () => boolean): boolean {
  const backup = `${file}.backup-${process.pid}`;
  const oldSize = fs.statSync(file).size;
  const newSize = fs.statSync(draft).size;
  let isBackupNeeded = false;
  try {
    fs.copyFileSync(file, backup, fs.constants.COPYFILE_FICLONE);
    if (!isUnchanged()) return false;
    try {
      // The file grows first, so that a line that another program appends from now on lands after the new content.
      if (newSize > oldSize) fs.appendFileSync(file, Buffer.alloc(newSize - oldSize, ' '));
      if (newSize > oldSize && fs.statSync(file).size !== newSize) return false;
      isBackupNeeded = true;
      copyInto(file, draft, Math.max(oldSize, newSize));
    } catch (error) {
      // On APFS and Btrfs, overwriting takes new space, so the draft is emptied to make room.
      fs.truncateSync(draft);
      if (isBackupNeeded) restore(file, backup, Math.max(oldSize, newSize));
      else fs.truncateSync(file, oldSize);
      isBackupNeeded = false;
      throw error;
    }
    isBackupNeeded = false;
    return true;
  } finally {
    if (!isBackupNeeded) temporary(backup)();
  }
}

function restore(file: string, backup: string, length: number): void {
  try {
    copyInto(file, backup, length);
  } catch (error) {
    (error as Error).message = `the disk failed while it was being overwritten. Its old content is in ${backup}`;
    throw Object.assign(error as Error, { code: 'EDAMAGED' });
  }
}

/** Replaces the file's first `length` bytes. Whatever has been appended beyond them stays. */
function copyInto(file: string, source: string, length: number): void {
  const from = fs.openSync(source, 'r');
  try {
    const to = fs.openSync(file, 'r+');
    try {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      let size = 0;
      for (let read; (read = fs.readSync(from, chunk)) > 0; size += read) fs.writeFileSync(to, chunk.subarray(0, read));
      // Cutting the file short would lose appended lines. Blanks before them mean nothing in JSON.
      if (fs.fstatSync(to).size > length) fs.writeFileSync(to, Buffer.alloc(length - size, ' '));
      else fs.ftruncateSync(to, size);
      fs.fsyncSync(to);
    } finally {
      fs.closeSync(to);
    }
  } finally {
    fs.closeSync(from);
  }
}

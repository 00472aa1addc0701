import { existsSync, lstatSync, readdirSync, readFileSync, type Dirent } from 'node:fs';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { decoderFor, whyUnreadable } from '../files/text-file';
import { formatOf, whyFormatIsUnread } from './formats';

export interface Skipped {
  file: string;
  /** Follows the file's name and a colon, and has no full stop. */
  problem: string;
  /** Naming its encoding would read it. */
  needsEncoding?: boolean;
}

export interface Listing {
  files: string[];
  skipped: Skipped[];
}

/** The rules of one .gitignore, which apply to paths below `folder`. */
interface IgnoreFile {
  folder: string;
  rules: Ignore;
}

// A chat that searched its own file or recording would find something new after every run.
// Word keeps a file whose name starts with `~$` beside each open document.
const NEVER_LISTED = /^\.|^~\$|^node_modules$|\.(?:chat|recording)\.json$/;

/**
 * The files below a folder that can be read as documents, in a fixed order. Hidden and ignored ones are passed over.
 * So are links: what one leads to is either listed in its own right or not meant to be read.
 */
export function listFolder(root: string): Listing {
  const listing: Listing = { files: [], skipped: [] };
  const visit = (folder: string, inherited: IgnoreFile[]): void => {
    let entries: Dirent[];
    try {
      entries = readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      return void listing.skipped.push({ file: folder, problem: whyUnreadable(error) });
    }
    const prefix = path.join(folder, path.sep);
    const hasRules = entries.some(
      (entry) => entry.name === '.gitignore' && kindOf(entry, prefix + entry.name).isFile(),
    );
    const ignoreFiles = hasRules ? [readIgnoreFile(folder), ...inherited] : inherited;
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const file = prefix + entry.name;
      const kind = kindOf(entry, file);
      if (NEVER_LISTED.test(entry.name) || isIgnored(ignoreFiles, file, kind.isDirectory())) continue;
      if (kind.isDirectory()) visit(file, ignoreFiles);
      else if (!kind.isFile()) listing.skipped.push({ file, problem: 'it is a link or a special file' });
      else if (formatOf(file)) listing.files.push(file);
      else
        listing.skipped.push({
          file,
          problem: whyFormatIsUnread(file) ?? 'it is not Markdown, text, HTML, PDF, DOCX, CSV or JSON',
        });
    }
  };
  // A folder that the user names is read even if a .gitignore excludes it.
  visit(
    root,
    ignoreFilesAbove(root).filter((one) => !isIgnored([one], root, true)),
  );
  return listing;
}

/** On Windows, a listing calls every reparse point a link, OneDrive's files and folders among them. */
function kindOf(entry: Dirent, file: string): Pick<Dirent, 'isFile' | 'isDirectory'> {
  return (entry.isSymbolicLink() && lstatSync(file, { throwIfNoEntry: false })) || entry;
}

/** Nearest first, up to the top of the repository. Outside a repository, all the way up. */
function ignoreFilesAbove(start: string): IgnoreFile[] {
  const folders: string[] = [];
  for (let folder = start; !existsSync(path.join(folder, '.git')); folders.push(folder)) {
    if (folder === path.dirname(folder)) break;
    folder = path.dirname(folder);
  }
  return folders.filter((folder) => existsSync(path.join(folder, '.gitignore'))).map(readIgnoreFile);
}

// A matcher remembers its answers, and a folder is listed before every search.
const matchers = new Map<string, { text: string; rules: Ignore }>();

function readIgnoreFile(folder: string): IgnoreFile {
  const bytes = readFileSync(path.join(folder, '.gitignore'));
  // PowerShell's `>` writes UTF-16. A comment in a local code page must not stop the listing, so faults are let pass.
  const text = new TextDecoder(decoderFor(bytes).encoding).decode(bytes);
  if (matchers.get(folder)?.text !== text)
    matchers.set(folder, { text, rules: ignore({ allowRelativePaths: true }).add(text) });
  return { folder: path.join(folder, path.sep), rules: matchers.get(folder)!.rules };
}

function isIgnored(ignoreFiles: IgnoreFile[], file: string, isFolder: boolean): boolean {
  for (const { folder, rules } of ignoreFiles) {
    const { ignored, unignored } = rules.test(
      file.slice(folder.length).replaceAll(path.sep, '/') + (isFolder ? '/' : ''),
    );
    if (ignored || unignored) return ignored;
  }
  return false;
}

// A handler's program starts in the chat's folder, and may open files from there that the chat never names.
import path from 'node:path';
import { removeValue, setValue, type TextEdit } from '../json/edit';
import type { JsonDocument } from '../json/parse';
import { valueAt, type Path } from '../json/path';
import { asArray, asString } from '../json/value';
import { programsIn, withoutName } from '../load/rebase';
import { pathFrom } from '../trust/paths';
import { placeAfter, Relocation } from './relocation';

/** A bare word, such as the `test` of `npm test`, is taken for no path even if a folder has that name. */
const LOOKS_LIKE_PATH = /^(?!-).*(?:\/|\.\w+$)/;

/** Keeps each program's working folder, and the words of its command that name a file. */
export function movePrograms(json: JsonDocument, relocation: Relocation): TextEdit[] {
  return programsIn(json.value).flatMap((at) => {
    const { before, after, moves } = relocation;
    const written = asString(valueAt(json.value, [...at, 'cwd']));
    if (written !== undefined && !relocation.exists(written)) return [];
    const words = (asArray(valueAt(json.value, [...at, 'command'])) ?? []).map((word) => asString(word) ?? '');
    const script = withoutName(asString(valueAt(json.value, [...at, 'function'])) ?? '');
    const takesScriptAlong = [script, ...words.filter(isPath)].some(
      (word) => word !== '' && !path.isAbsolute(word) && relocation.holdsAfterwards(word),
    );
    const from = path.resolve(before.folder, written ?? '.');
    const to = written === undefined && takesScriptAlong ? after.folder : placeAfter(moves, from);
    const inFolder = new Relocation({ before: { ...before, folder: from }, after: { ...after, folder: to }, moves });
    const inCommand = words.flatMap((word, i) => {
      const moved = isPath(word, i) ? inFolder.rewrite(word) : word;
      if (moved === word) return [];
      return setValue(json, [...at, 'command', i], isPath(moved, i) ? moved : `./${moved}`);
    });
    return [...inCommand, ...setWorkingFolder(json, [...at, 'cwd'], written, to, relocation)];
  });
}

/** A program with no slash in its name is looked for on PATH. */
function isPath(word: string, index: number): boolean {
  return index === 0 ? word.includes('/') : LOOKS_LIKE_PATH.test(word);
}

function setWorkingFolder(
  json: JsonDocument,
  at: Path,
  written: string | undefined,
  folder: string,
  relocation: Relocation,
): TextEdit[] {
  const now = written === undefined ? pathFrom(relocation.after.folder, folder) : relocation.rewrite(written);
  if (now === (written ?? '.')) return [];
  return now === '.' ? removeValue(json, at) : setValue(json, at, now);
}

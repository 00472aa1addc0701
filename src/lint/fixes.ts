import { removeValue, renameKey, setValue } from '../json/edit';
import { nodeAt, rangeOfNode } from '../json/locate';
import type { Path } from '../json/path';
import { printSpaced } from '../json/print';
import type { JsonLike } from '../json/value';
import type { Fix } from './types';
import { quote } from './wording';

// These make suggestions, which a person picks. `safely` marks one that keeps the meaning.

export function safely(fix: Fix): Fix {
  return { ...fix, safe: true };
}

export function changeTo(path: Path, value: JsonLike, title = `Change to ${quote(value)}`): Fix {
  return { title, safe: false, edits: (json) => [{ ...rangeOfNode(nodeAt(json, path)!), text: printSpaced(value) }] };
}

export function setKey(path: Path, value: JsonLike): Fix {
  const title = `Set "${path.at(-1)}": ${printSpaced(value)}`;
  return { title, safe: false, edits: (json) => setValue(json, path, value) };
}

export function renameTo(path: Path, key: string): Fix {
  return { title: `Rename to "${key}"`, safe: false, edits: (json) => renameKey(json, path, key) };
}

export function remove(path: Path, title = `Remove "${path.at(-1)}"`): Fix {
  return { title, safe: false, edits: (json) => removeValue(json, path) };
}

/** Several edits as one fix, under the first one's title. */
export function together(fixes: Fix[]): Fix {
  return { ...fixes[0]!, edits: (json) => fixes.flatMap((fix) => fix.edits(json)) };
}

import { valueAt, type Path } from '../json/path';
import { printSpaced } from '../json/print';
import { asArray, asObject, asString, isObject, type Json, type JsonObject } from '../json/value';

export const FILE_KEY = '$file';

/** What a `$file` stands for. */
export type Slot = 'content' | 'document' | 'tools' | 'tool';

/** A `{"$file": …}` in a position where it is followed. Anywhere else, the same object is data. */
export interface Reference {
  slot: Slot;
  /** Of the object. */
  path: Path;
}

const SPEAKERS = ['system', 'developer', 'user'];

/** The references of a chat file's value, in the top level, its variants and its cases. */
export function referencesIn(value: Json | undefined): Reference[] {
  return slotsIn(value).flatMap(({ slot, path, value: held }) => (isReference(held, slot) ? { slot, path } : []));
}

/** Where the chat's own text names a file by `extends` or `$file`. */
export function sharedPathsIn(root: Json | undefined): Path[] {
  const paths = [['extends'], ...referencesIn(root).map((reference) => [...reference.path, FILE_KEY])];
  return paths.filter((at) => typeof valueAt(root, at) === 'string');
}

/** A document may have any keys, so one with more than `$file` is the user's own data. */
export function isReference(value: Json | undefined, slot: Slot): value is JsonObject {
  return isObject(value) && value.has(FILE_KEY) && (slot !== 'document' || value.size === 1);
}

/** Every position of a chat file's value in which a `$file` would be followed, with what stands there. */
export function slotsIn(root: Json | undefined): (Reference & { value: Json })[] {
  const slots: (Reference & { value: Json })[] = [];
  const add = (slot: Slot, value: Json | undefined, path: Path): unknown =>
    value !== undefined && slots.push({ slot, path, value });
  const inMessages = (list: Json | undefined, path: Path): void =>
    asArray(list)?.forEach((message, i) => {
      const role = asString(asObject(message)?.get('role'))?.trim().toLowerCase();
      if (SPEAKERS.includes(role ?? '')) add('content', asObject(message)!.get('content'), [...path, i, 'content']);
    });
  const inObject = (object: Json, path: Path): void => {
    if (!isObject(object)) return;
    const eachOf = (key: string, visit: (item: Json, path: Path) => unknown): void =>
      asArray(object.get(key))?.forEach((item, i) => visit(item, [...path, key, i]));
    for (const key of ['messages', 'conversation']) inMessages(object.get(key), [...path, key]);
    add('tools', object.get('tools'), [...path, 'tools']);
    eachOf('tools', (tool, at) => add('tool', tool, at));
    eachOf('documents', (document, at) => add('document', document, at));
    if (path.length === 0) {
      eachOf('variants', inObject);
      eachOf('cases', inObject);
    } else {
      for (const key of ['system', 'user']) add('content', object.get(key), [...path, key]);
      eachOf('turns', (turn, at) => add('content', asObject(turn)?.get('user'), [...at, 'user']));
    }
  };
  if (Array.isArray(root)) inMessages(root, []);
  else if (root !== undefined) inObject(root, []);
  return slots;
}

/**
 * For whatever is imported or captured, before it is written as a chat file: nothing in the result makes the loader
 * read a file. A value that looks like a reference is kept as data, and `note` is told of each change.
 */
export function withoutReferences(root: JsonObject, note: (message: string) => void = () => {}): JsonObject {
  let safe: Json = root;
  if (root.has('extends')) {
    safe = new Map([...root].filter(([key]) => key !== 'extends'));
    note('"extends" was left out, since an import may not name files.');
  }
  // From the end, so that taking an entry out of a list moves none that is still to come.
  for (const { slot, path } of referencesIn(root).reverse()) {
    safe = replaced(safe, path, (value) => AS_DATA[slot](value));
    note(`A "$file" ${slot.startsWith('tool') ? 'among the tools was left out' : 'was kept as data'}, not followed.`);
  }
  return safe as JsonObject;
}

const AS_DATA: Record<Slot, (value: Json) => Json | undefined> = {
  content: (value) => printSpaced(value),
  // Cohere's wrapper, which reads as the same document.
  document: (value) => new Map([['data', value]]),
  tools: () => undefined,
  tool: () => undefined,
};

/** `undefined` removes the value. */
function replaced(container: Json, [step, ...rest]: Path, change: (value: Json) => Json | undefined): Json {
  const changed = (value: Json): Json | undefined => (rest.length > 0 ? replaced(value, rest, change) : change(value));
  if (Array.isArray(container)) {
    const item = changed(container[Number(step)]!);
    return item === undefined ? container.toSpliced(Number(step), 1) : container.with(Number(step), item);
  }
  const object = new Map(asObject(container));
  const member = changed(object.get(String(step))!);
  if (member === undefined) object.delete(String(step));
  else object.set(String(step), member);
  return object;
}

/** `PATH#/pointer`. A `#` that no slash follows is part of the path. */
export function splitPointer(written: string): { file: string; pointer: string } {
  const [, file = written, pointer = ''] = /^(.*?)#(\/.*|)$/s.exec(written) ?? [];
  return { file, pointer };
}

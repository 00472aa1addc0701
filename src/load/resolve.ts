import path from 'node:path';
import type { LoadProblem, SourceFile } from '../chat/loaded';
import { FILE_KEY, isReference, referencesIn, splitPointer, type Slot } from '../chat/references';
import { positionsIn } from '../common/lines';
import { memoize } from '../common/memo';
import type { Result } from '../common/result';
import { formatOf, whyFormatIsUnread } from '../documents/formats';
import { fromPointer, type Path } from '../json/path';
import { asObject, isObject, type Json } from '../json/value';
import { extend } from './merge';
import { itemsOf, listAt, membersOf, objectAt, tracedAt, tracedFile, withReplacements, type Traced } from './traced';

export type OpenProblem = Omit<LoadProblem, 'place' | 'ownPath'>;

/** Gives the file that `from` names. A base is JSON whatever its name. */
export type Open = (written: string, from: SourceFile, isBase: boolean) => Result<SourceFile, OpenProblem>;

/** How many files may name one another in a row. */
const MAX_DEPTH = 32;
/** A few small files that each name the next many times over would otherwise fill the memory. */
const MAX_BROUGHT = 100_000;

/** Follows a chat file's `extends` and `$file`. It does no reading of its own, so it can be done again after an edit. */
export function resolve(own: SourceFile, open: Open): { root: Traced; problems: LoadProblem[] } {
  const resolver = new Resolver(open);
  return { root: resolver.chat(own, [own.path]), problems: resolver.problems };
}

const referencesOf = memoize(({ json }: SourceFile) => referencesIn(json.value));

const WANTED: Record<Slot, { words: string; fits: (value: Json) => boolean }> = {
  content: { words: 'a text or a list of parts', fits: (value) => typeof value === 'string' || Array.isArray(value) },
  document: {
    words: 'a text, an object or a list of them',
    fits: (value) => typeof value === 'string' || isGroup(value),
  },
  tools: { words: 'a list of tools', fits: Array.isArray },
  tool: { words: 'a tool or a list of tools', fits: isGroup },
};

function isGroup(value: Json): boolean {
  return isObject(value) || Array.isArray(value);
}

/** In each method, `trail` is the files, and the parts of files, that are being read, outermost first. */
class Resolver {
  readonly problems: LoadProblem[] = [];
  private ownPath: Path = [];
  private brought = 0;

  constructor(private readonly open: Open) {}

  chat(file: SourceFile, trail: string[]): Traced {
    const written = tracedFile(file);
    const isOwn = trail.length === 1;
    const named = isObject(written.value) ? tracedAt(written, ['extends']) : undefined;
    if (isOwn) this.ownPath = ['extends'];
    const base = named && named.value !== null ? this.base(named, trail) : undefined;
    const replacements = referencesOf(file)
      .filter(({ path: at }) => isOwn || at[0] !== 'cases')
      .map(({ slot, path: at }) => {
        if (isOwn) this.ownPath = [...at, FILE_KEY];
        return { path: at, values: this.follow(tracedAt(written, at)!, slot, trail) };
      });
    const filled = withReplacements(written, replacements);
    if (!named) return filled;
    const own = objectAt(
      filled,
      membersOf(filled).filter(([key]) => key !== 'extends'),
    );
    return base ? extend(base, own) : own;
  }

  private base(named: Traced, trail: string[]): Traced | undefined {
    const file = this.file(named, trail, true);
    if (!file) return undefined;
    if (!isGroup(file.json.value ?? null))
      return this.fail(named, 'invalid', `${named.value as string} is no chat file.`);
    const base = this.chat(file, [...trail, file.path]);
    return isObject(base.value) ? base : objectAt(base, [['messages', base]]);
  }

  /** The values that a `$file` stands for. One that cannot be followed leaves an empty text or list, or nothing. */
  private follow(reference: Traced, slot: Slot, trail: string[]): Traced[] {
    const values = this.valuesOf(reference, slot, trail);
    const empty = { content: [''], tools: [[]], tool: [], document: [] }[slot];
    return values ?? empty.map((value) => ({ file: reference.file, path: reference.path, value }));
  }

  private valuesOf(reference: Traced, slot: Slot, trail: string[]): Traced[] | undefined {
    const named = tracedAt(reference, [FILE_KEY])!;
    if (asObject(reference.value)!.size > 1) {
      return this.fail(named, 'invalid', '"$file" stands for the whole value, so no other key may be beside it.');
    }
    const file = this.file(named, trail, false);
    if (!file) return undefined;
    const written = named.value as string;
    const { file: name, pointer } = splitPointer(written);
    if (pointer && file.isText)
      return this.fail(named, 'invalid', `Only a .json file has parts. Leave out #${pointer}.`);
    const place = { file: reference.file, path: reference.path, reference: reference.reference };
    const target = tracedAt({ ...tracedFile(file), reference: place }, fromPointer(pointer));
    if (!target) return this.fail(named, 'missing', `${name} has nothing at ${pointer}.`);
    const onward = [...trail, file.path + (pointer && `#${pointer}`)];
    // What a document holds is data, whatever it looks like.
    if (slot !== 'document' && isReference(target.value, slot)) return this.valuesOf(target, slot, onward);
    if (!WANTED[slot].fits(target.value)) return this.fail(named, 'invalid', wrongType(written, target, slot));
    if (slot === 'content' || !Array.isArray(target.value)) return [target];
    if ((this.brought += target.value.length) > MAX_BROUGHT) {
      return this.fail(named, 'invalid', `The chat's files bring more than ${MAX_BROUGHT} tools and documents.`);
    }
    if (slot === 'document') return itemsOf(target);
    if (slot === 'tools' && !target.value.some((tool) => isReference(tool, 'tool'))) return [target];
    const tools = itemsOf(target).flatMap((tool) =>
      isReference(tool.value, 'tool') ? this.follow(tool, 'tool', onward) : tool,
    );
    return slot === 'tools' ? [listAt(target, tools)] : tools;
  }

  /** The file that an `extends` or a `$file` names, if it can be used. */
  private file(named: Traced, trail: string[], isBase: boolean): SourceFile | undefined {
    const written = named.value;
    if (typeof written !== 'string' || written === '') {
      return this.fail(named, 'invalid', `"${named.path.at(-1)}" must be the path of one file.`);
    }
    if (/^[a-z][\w+.-]+:\/\//i.test(written)) {
      return this.fail(named, 'invalid', `"${named.path.at(-1)}" takes a path, relative to this file, and not a URL.`);
    }
    const { file: name, pointer } = isBase ? { file: written, pointer: '' } : splitPointer(written);
    if (isNoPlainText(name)) {
      const advice =
        'To use it as documents, add it with "chatfile documents" or "Chatfile: Add Documents from Files".';
      return this.fail(named, 'invalid', `${name} is not a plain text or JSON file. ${advice}`);
    }
    const opened = this.open(name || path.basename(named.file.path), named.file, isBase);
    if (!opened.ok) return void this.problems.push({ ...opened, place: named, ownPath: this.ownPath });
    const file = opened.value;
    const step = file.path + (pointer && `#${pointer}`);
    if (trail.includes(step)) {
      const circle = [...trail.slice(trail.indexOf(step)), step].map((one) => one.replace(/^[^#]*[\\/]/, ''));
      return this.fail(named, 'cycle', `These files name each other in a cycle: ${circle.join(' → ')}.`);
    }
    if (trail.length > MAX_DEPTH) {
      return this.fail(named, 'invalid', `More than ${MAX_DEPTH} files name one another in a row.`);
    }
    const [syntax] = file.json.problems;
    if (!syntax) return file;
    const { line, column } = positionsIn(file.json.text)(syntax.start);
    return this.fail(named, 'invalid', `${name}:${line}:${column} is not valid JSON. ${syntax.message}`);
  }

  private fail(place: Traced, kind: LoadProblem['kind'], message: string): undefined {
    this.problems.push({ ok: false, kind, message, place, ownPath: this.ownPath });
    return undefined;
  }
}

/** Some PDF and RTF files are valid UTF-8, and the model would be sent their markup. */
function isNoPlainText(name: string): boolean {
  const format = formatOf(name);
  return format === 'pdf' || format === 'docx' || whyFormatIsUnread(name) !== undefined;
}

function wrongType(written: string, { file, value }: Traced, slot: Slot): string {
  const fault = `${written} must hold ${WANTED[slot].words}.`;
  if (file.isText) return `${fault} Only a .json file is read as JSON.`;
  const key = [...(asObject(value) ?? [])].find(([, member]) => WANTED[slot].fits(member))?.[0];
  return key === undefined
    ? fault
    : `${fault} Name a part of it, as in "${splitPointer(written).pointer ? written : `${written}#`}/${key}".`;
}

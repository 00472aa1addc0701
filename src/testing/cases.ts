import { rawMessages, withMessages, type ChatFile } from '../chat/read';
import type { Chat } from '../chat/types';
import { problemAt, whyNotAChat, type PlacedProblem } from '../chat/usable';
import { upToLastQuestion } from '../chat/variants';
import { valueAt, type Path } from '../json/path';
import { printAsText } from '../json/print';
import { asArray, asString, isObject, toJson, type Json, type JsonObject } from '../json/value';
import { withOverrides } from '../profiles/target';

/** A case or a variant. One that is not written in the file, such as a variant made for a comparison, has no path. */
export interface Entry {
  name: string;
  keys: JsonObject;
  path: Path | undefined;
}

/** One case under one variant. */
export interface ChatTest {
  /** Unique in its file, and the key of its recording. */
  name: string;
  case: Entry | undefined;
  variant: Entry | undefined;
  /** The file's chat under the variant. */
  base: Chat;
  expect: Json | undefined;
  expectPath: Path;
}

export const DEFAULT_CASE = 'default';

export function testsOf(chat: Chat, variants: Entry[] = entriesOf(chat, 'variants')): ChatTest[] {
  const cases = entriesOf(chat, 'cases');
  const columns = orNone(variants).map((variant) => ({
    variant,
    base: variant ? withOverrides(chat, variant.keys) : chat,
  }));
  return orNone(cases).flatMap((testCase) =>
    columns.map(({ variant, base }) => {
      const owner = [testCase, variant].find((entry) => entry?.keys.has('expect'));
      return {
        name: (testCase?.name ?? DEFAULT_CASE) + (variant ? ` [${variant.name}]` : ''),
        case: testCase,
        variant,
        base,
        expect: (owner?.keys ?? chat.root).get('expect'),
        expectPath: [...(owner?.path ?? []), 'expect'],
      };
    }),
  );
}

/** The chat that a test starts from. It is made when needed, since a file may hold many thousands of cases. */
export function startOf({ base, case: testCase }: ChatTest): Chat {
  const content = testCase?.keys.get('user');
  if (content === undefined) return upToLastQuestion(base);
  return withMessages(base, [...rawMessages(base), toJson({ role: 'user', content })]);
}

/** Why a file's tests cannot be read, if they cannot. Passing over a malformed case would hide a test. */
export function whyNotTestable(file: ChatFile): PlacedProblem | undefined {
  const { json, chat } = file;
  const problem = whyNotAChat(file);
  if (problem) return problem;
  for (const key of ['cases', 'variants']) {
    const list = chat.root.get(key) ?? [];
    if (!Array.isArray(list)) return problemAt(json, [key], `"${key}" must be a list.`);
    const stray = list.findIndex((entry) => !isObject(entry));
    if (stray >= 0) return problemAt(json, [key, stray], `Each of "${key}" must be an object.`);
  }
  const mute = asArray(chat.root.get('cases'))?.findIndex((entry) => valueAt(entry, ['user']) === undefined) ?? -1;
  return mute < 0 ? undefined : problemAt(json, ['cases', mute], 'A case needs a "user" message.');
}

function entriesOf(chat: Chat, key: 'cases' | 'variants'): Entry[] {
  const uses = new Map<string, number>();
  return (asArray(chat.root.get(key)) ?? []).flatMap((raw, i) => {
    if (!isObject(raw)) return [];
    const keys = new Map(raw);
    keys.delete('name');
    const given = raw.get('name');
    const name = given === undefined ? (asString(keys.get('user')) ?? String(i + 1)) : printAsText(given);
    return [{ name: unusedName(name, uses), keys, path: [key, i] }];
  });
}

/** Two tests of one name would share a recording. */
function unusedName(wanted: string, uses: Map<string, number>): string {
  let name = wanted;
  let use = uses.get(wanted) ?? 1;
  while (uses.has(name)) name = `${wanted} (${++use})`;
  uses.set(name, 1).set(wanted, use);
  return name;
}

function orNone(entries: Entry[]): (Entry | undefined)[] {
  return entries.length > 0 ? entries : [undefined];
}

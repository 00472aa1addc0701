import { basename } from 'node:path';
import { getNodePath } from 'jsonc-parser';
import { assertsSomething, CUMULATIVE_EXPECTATIONS } from '../chat/expect';
import { withKeys, withUserMessage, type ChatFile } from '../chat/read';
import type { Chat } from '../chat/types';
import { problemAt, whyNotAChat, type PlacedProblem } from '../chat/usable';
import { entriesOf, underVariant, upToLastQuestion, withSystem } from '../chat/variants';
import { repeatedKeys } from '../json/locate';
import { valueAt, type Path } from '../json/path';
import { asArray, asObject, isObject, type Json, type JsonObject } from '../json/value';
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
  file: Chat;
  /** The file's chat under the variant. */
  base: Chat;
  /** At least one. */
  turns: Turn[];
}

/** One user message, and what the model must do about it. */
export interface Turn {
  /** `undefined` in a file without cases, whose messages already hold the question. */
  user: Json | undefined;
  /** To the turn, or else to the case or variant. */
  path: Path;
  expectations: Expectation[];
}

/** One key of an `expect`, and where it is written. */
export interface Expectation {
  key: string;
  value: Json;
  path: Path;
}

export const DEFAULT_CASE = 'default';

export function testsOf(chat: Chat, variants: Entry[] = entriesOf(chat, 'variants')): ChatTest[] {
  const cases = entriesOf(chat, 'cases');
  const ofFile = withInner([], chat.root, []);
  const columns = orNone(variants).map((variant) => {
    const base = variant ? underVariant(chat, variant.keys, withOverrides) : chat;
    return { variant, base, expectations: variant ? withInner(ofFile, variant.keys, variant.path ?? []) : ofFile };
  });
  return orNone(cases).flatMap((testCase) =>
    columns.map(({ variant, base, expectations }) => ({
      name: (testCase?.name ?? DEFAULT_CASE) + (variant ? ` [${variant.name}]` : ''),
      case: testCase,
      variant,
      file: chat,
      base,
      turns: testCase
        ? turnsOf(testCase, expectations)
        : [{ user: undefined, path: variant?.path ?? ['expect'], expectations }],
    })),
  );
}

function turnsOf({ keys, path = [] }: Entry, outer: Expectation[]): Turn[] {
  const expectations = withInner(outer, keys, path);
  const turns = asArray(keys.get('turns'));
  if (!turns?.length) return [{ user: keys.get('user'), path, expectations }];
  return turns.map((turn, i) => ({
    user: valueAt(turn, ['user']),
    path: [...path, 'turns', i],
    expectations: withInner(expectations, turn, [...path, 'turns', i]),
  }));
}

/** Lays an owner's `expect` over the outer ones. Its keys replace theirs, except for the cumulative ones. */
function withInner(outer: Expectation[], owner: Json, ownerAt: Path): Expectation[] {
  const inner = asObject(valueAt(owner, ['expect']));
  if (!inner) return outer;
  return [
    ...outer.filter(({ key }) => !inner.has(key) || CUMULATIVE_EXPECTATIONS.includes(key)),
    ...[...inner].map(([key, value]) => ({ key, value, path: [...ownerAt, 'expect', key] })),
  ];
}

export function hasAssertions({ turns }: ChatTest): boolean {
  return turns.some(({ expectations }) => expectations.some(({ key, value }) => assertsSomething(key, value)));
}

/** The chat that a test starts from. It is made when needed, since a file may hold many thousands of cases. */
export function startOf({ base, case: testCase, turns }: ChatTest): Chat {
  return testCase ? withUserMessage(withCase(base, testCase.keys), turns[0]!.user) : upToLastQuestion(base);
}

function withCase(base: Chat, keys: JsonObject): Chat {
  const own = new Map<string, Json>();
  const handlers = asObject(keys.get('handlers'));
  if (handlers) own.set('handlers', new Map([...(asObject(base.root.get('handlers')) ?? []), ...handlers]));
  if (keys.has('documents')) own.set('documents', keys.get('documents')!);
  return withSystem(own.size > 0 ? withKeys(base, own) : base, keys.get('system'));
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
  return repeatedKeyInTests(file);
}

/** Only the last of two keys is read, so the other's check would be lost. */
function repeatedKeyInTests({ json, loaded }: ChatFile): PlacedProblem | undefined {
  for (const [i, source] of (loaded?.sources ?? [{ json, path: '' }]).entries()) {
    for (const { later } of repeatedKeys(source.json)) {
      const path = getNodePath(later.children![0]!);
      if (path[0] !== 'cases' && !path.includes('expect')) continue;
      const where = i === 0 ? '' : ` in ${basename(source.path)}`;
      const message = `"${path.at(-1)}" is written twice${where}, and only the last would count. Join the two.`;
      return problemAt(json, i === 0 ? path : ['extends'], message);
    }
  }
  return undefined;
}

function orNone(entries: Entry[]): (Entry | undefined)[] {
  return entries.length > 0 ? entries : [undefined];
}

import type { ErrorObject } from 'ajv';
import { validate } from '../chat/generated/validate-file';
import type { Chat } from '../chat/types';
import { memoize } from '../common/memo';
import { fromPointer, toPointer, valueAt, type Path } from '../json/path';
import { asArray, asObject, isObject, toPlain, type Json, type JsonObject } from '../json/value';
import { memoizeLast } from './memo';
import { didYouMean } from './suggest';
import type { LintContext } from './types';

/** A key that the file's schema does not have. */
export interface StrayKey {
  path: Path;
  key: string;
  /** A key that its object could have and lacks, if one is close. */
  guess: string | undefined;
  /** The guess is a key that the object cannot do without. */
  isNeeded: boolean;
  /** It stands at the top level, or in a variant, so a template gets it as a variable. */
  isForTemplate: boolean;
}

/** A message's `name` is optional, unlike a tool's or a call's. */
const NEVER_NULL = /(^|\/(\d+|function|url)|(?<!\/messages\/\d+)\/name)$/;

/** How a file fails its schema, split between the two rules that report it. */
export const structureOf = memoizeLast(
  ({ json, chat, loaded }: LintContext): { strayKeys: StrayKey[]; errors: ErrorObject[] } => {
    const checked = loaded.sources.length > 1 ? withoutSoundTools(chat.root) : json.value;
    if (checked === undefined || validate(withoutUserData(checked))) return { strayKeys: [], errors: [] };
    const strayKeys: StrayKey[] = [];
    const errors: ErrorObject[] = [];
    for (const error of validate.errors!) {
      if (error.keyword === 'additionalProperties') {
        const parent = fromPointer(error.instancePath);
        const present = asObject(valueAt(json.value, parent))!;
        const key = error.params.additionalProperty as string;
        const absent = Object.keys(error.parentSchema!.properties as object).filter((known) => !present.has(known));
        if (present.get(key) === null) continue;
        const guess = didYouMean(key, absent);
        const isNeeded =
          parent.length === 0 &&
          !present.has(String(chat.messagesPath[0])) &&
          /^(messages|conversation)$/.test(guess ?? '');
        const isTopLevel = parent.length === 0 || (parent.length === 2 && parent[0] === 'variants');
        strayKeys.push({ path: [...parent, key], key, guess, isNeeded, isForTemplate: isTopLevel && !isNeeded });
      } else if (error.data !== null || NEVER_NULL.test(error.instancePath)) {
        // SDKs write null for an optional key that is not set.
        errors.push(error);
      }
    }
    // A misspelt key is one fault, though it also leaves a key missing.
    const guessed = new Map(strayKeys.map((stray) => [`${toPointer(stray.path.slice(0, -1))}/${stray.guess}`, stray]));
    const unexplained = errors.filter(({ instancePath, params }) => {
      const stray = 'missingProperty' in params && guessed.get(`${instancePath}/${params.missingProperty}`);
      if (stray) stray.isNeeded = true;
      return !stray;
    });
    return { strayKeys, errors: unexplained };
  },
);

const isSoundTool = memoize((tool: JsonObject) => validate(withoutUserData(new Map([['tools', [tool]]]))));

/** Many chats may share the same tools, so each is validated once. */
function withoutSoundTools(root: JsonObject): JsonObject {
  const areSound = asArray(root.get('tools'))?.every((tool) => isObject(tool) && isSoundTool(tool));
  return areSound ? new Map(root).set('tools', []) : root;
}

/** The schema says nothing of what is inside a tool's parameters, and those are most of a typical record. */
function withoutUserData(value: Json, isInTools = false): unknown {
  if (Array.isArray(value)) return value.map((item) => withoutUserData(item, isInTools));
  if (!isObject(value) || value.has('__proto__')) return toPlain(value);
  const plain: Record<string, unknown> = {};
  for (const [key, member] of value) {
    if (typeof member === 'string') plain[key] = member;
    else plain[key] = isInTools && key === 'parameters' ? true : withoutUserData(member, isInTools || key === 'tools');
  }
  return plain;
}

/** Whether the object at the path has a misspelling of this key, which unknown-key reports. */
export function isMisspelt(context: LintContext, path: Path, key: string): boolean {
  return guessedKeys(context).has(toPointer([...path, key]));
}

const guessedKeys = memoizeLast(
  (context: LintContext) =>
    new Set(structureOf(context).strayKeys.map(({ path, guess = '' }) => toPointer([...path.slice(0, -1), guess]))),
);

export function namesTemplate({ root }: Chat): boolean {
  return root.has('template') || root.has('chat_template') || root.has('tokenizer');
}

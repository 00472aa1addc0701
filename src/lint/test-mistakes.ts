// Mistakes in a test that the file's schema cannot see. A test that has one fails, and the rule invalid-test shows it.
import { readCallPatterns } from '../chat/expect';
import type { Chat } from '../chat/types';
import { valueAt, type Path } from '../json/path';
import { asArray, asObject, isObject, type Json, type JsonObject } from '../json/value';
import { compilePattern, literalAdvice, patternMeantByLiteral } from '../schemas/pattern';
import { unenforceableParts } from '../schemas/unenforceable';
import { didYouMean } from './suggest';
import { quote } from './wording';

export interface Mistake {
  path: Path;
  message: string;
}

export function under(path: Path, mistakes: Mistake[]): Mistake[] {
  return mistakes.map((mistake) => ({ ...mistake, path: [...path, ...mistake.path] }));
}

/** Keys that make sense only inside `expect`. At the top level they would pass for a template's variables. */
const MISPLACED = ['calls', 'calls_only', 'not_calls', 'contains', 'not_contains', 'matches', 'cited', 'grounded'];

/** Among the keys of a file or a variant. */
export function misplacedKeys(keys: JsonObject): Mistake[] {
  return [...keys.keys()].flatMap((key) => {
    if (MISPLACED.includes(key)) return { path: [key], message: `${quote(key)} belongs inside "expect".` };
    if (key === 'turns') return { path: [key], message: '"turns" belongs inside one of "cases".' };
    const meant = didYouMean(key, ['expect', 'cases', 'variants', 'extends']);
    return meant === undefined || meant === key ? [] : { path: [key], message: notUnderstood(key, meant) };
  });
}

export function unusedInVariant(keys: JsonObject): Mistake[] {
  return ['cases', 'variants', 'extends']
    .filter((key) => keys.has(key))
    .map((key) => ({ path: [key], message: `A variant cannot have ${quote(key)}, so it would be passed over.` }));
}

export function mistakesInCase(keys: JsonObject, chat: Chat): Mistake[] {
  if (asArray(keys.get('user'))?.some((part) => typeof part === 'string')) {
    const message = '"user" is one message. For several, write "turns": [{"user": …}, {"user": …}].';
    return [{ path: ['user'], message }];
  }
  if (keys.has('user') === keys.has('turns'))
    return [{ path: [], message: 'A case needs either a "user" message or "turns", and not both.' }];
  return [...(asObject(keys.get('handlers'))?.keys() ?? [])].flatMap((name) => {
    const isKnown = name === '*' || !chat.root.has('tools') || toolNames(chat).includes(name);
    return isKnown ? [] : { path: ['handlers', name], message: noSuchTool(name, chat) };
  });
}

export function notUnderstood(key: string, meant: string | undefined, known: string[] = []): string {
  const advice = meant === undefined ? `Use ${known.join(', ')}.` : `Did you mean "${meant}"?`;
  return `${quote(key)} is not understood, so nothing would check it. ${advice}`;
}

/** In one key of an `expect`. */
export function mistakesInValue(key: string, value: Json, chat: Chat): Mistake[] {
  switch (key) {
    case 'schema':
      return unenforceableParts(value);
    case 'matches':
      return (asArray(value) ?? [value]).flatMap((text, i) => {
        if (typeof text !== 'string') return [];
        const path = Array.isArray(value) ? [i] : [];
        const meant = patternMeantByLiteral(text);
        if (meant !== undefined) return { path, message: literalAdvice(meant) };
        const pattern = compilePattern(text);
        return pattern instanceof RegExp ? [] : { path, message: `This is no regular expression: ${pattern.reason}.` };
      });
    case 'calls':
    case 'not_calls':
      return readCallPatterns(value).flatMap(({ name, arguments: args }, i) => {
        if (args !== undefined && !isObject(args))
          return { path: [i, 'arguments'], message: '"arguments" must be a JSON object.' };
        return key === 'not_calls' ? under([i], misspeltBan(name, args, chat)) : [];
      });
    default:
      return [];
  }
}

/** A misspelt ban forbids nothing. A name that resembles no tool is left alone: a shared base may ban what this chat lacks. */
function misspeltBan(name: string, args: Json | undefined, chat: Chat): Mistake[] {
  const tool = chat.tools.find((declared) => declared.name === name);
  if (!tool) return toolMeantBy(name, chat) ? [{ path: [], message: noSuchTool(name, chat) }] : [];
  const known = [...(asObject(valueAt(tool.parameters, ['properties']))?.keys() ?? [])];
  if (known.length === 0 || valueAt(tool.parameters, ['additionalProperties'])) return [];
  return [...(asObject(args)?.keys() ?? [])]
    .filter((key) => !known.includes(key))
    .map((key) => ({
      path: ['arguments', key],
      message: `${name} has no parameter ${quote(key)}. It has ${known.join(', ')}.`,
    }));
}

function noSuchTool(name: string, chat: Chat): string {
  const meant = toolMeantBy(name, chat);
  return `There is no tool named ${quote(name)}.${meant === undefined ? '' : ` Did you mean "${meant}"?`}`;
}

/** Logs and other frameworks write a tool's name after a namespace, as in `functions.refund`. */
function toolMeantBy(name: string, chat: Chat): string | undefined {
  const names = toolNames(chat);
  return didYouMean(name, names) ?? names.find((known) => known === name.split(/[.:/]|__/).at(-1));
}

function toolNames({ tools }: Chat): string[] {
  return tools.map(({ name }) => name);
}

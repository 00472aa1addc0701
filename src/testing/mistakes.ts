// What Chatfile does not understand in a test. Passing over it would drop a check and leave the test green.
import type { ErrorObject } from 'ajv';
import { validate } from '../chat/generated/validate-test';
import type { Chat } from '../chat/types';
import { memoize } from '../common/memo';
import { fromPointer, valueAt, type Path } from '../json/path';
import { asArray, asObject, isObject, toPlain, type Json, type JsonObject } from '../json/value';
import { didYouMean } from '../lint/suggest';
import { compilePattern, literalAdvice, patternMeantByLiteral } from '../schemas/pattern';
import { describeErrors } from '../schemas/problems';
import { unenforceableParts } from '../schemas/unenforceable';
import { readCallPatterns } from './call-checks';
import { type ChatTest, type Entry, type Expectation } from './cases';
import { quote, textsIn, type Mismatch } from './check';

export const mistakesIn = memoize((test: ChatTest): Mismatch[] => {
  const { file, base, variant, case: testCase, turns } = test;
  const inFile = [...mistakesAtTop(file.root), ...(variant ? mistakesInVariant(variant) : [])];
  const inCase = testCase ? mistakesInCase(testCase, base).map((mistake) => under(testCase.path!, mistake)) : [];
  // The checks below rely on the shapes.
  if (inFile.length + inCase.length > 0) return [...inFile, ...inCase];
  const expectations = new Set(turns.flatMap((turn) => turn.expectations));
  return [...expectations].flatMap((one) => mistakesInValue(one, base).map((mistake) => under(one.path, mistake)));
});

function under(path: Path, mistake: Mismatch): Mismatch {
  return { ...mistake, path: [...path, ...mistake.path] };
}

/** Keys that make sense only inside `expect`. At the top level they would pass for a template's variables. */
const MISPLACED = ['calls', 'calls_only', 'not_calls', 'contains', 'not_contains', 'matches', 'cited', 'grounded'];

const mistakesAtTop = memoize((root: JsonObject): Mismatch[] => [
  ...[...root.keys()].flatMap((key) => {
    if (MISPLACED.includes(key)) return { path: [key], message: `${quote(key)} belongs inside "expect".` };
    if (key === 'turns') return { path: [key], message: '"turns" belongs inside one of "cases".' };
    const meant = didYouMean(key, ['expect', 'cases', 'variants', 'extends']);
    return meant === undefined || meant === key ? [] : { path: [key], message: notUnderstood(key, meant) };
  }),
  ...['expect', 'judge'].flatMap((key) => {
    const value = root.get(key) ?? undefined;
    return value === undefined ? [] : shapeMistakes(key, value).map((mistake) => under([key], mistake));
  }),
]);

function mistakesInVariant({ keys, path = [] }: Entry): Mismatch[] {
  const ignored = ['cases', 'variants', 'user'].filter((key) => keys.has(key));
  return [
    ...ignored.map((key) => ({
      path: [key],
      message: `A variant cannot have ${quote(key)}, so nothing would run it.`,
    })),
    ...mistakesAtTop(keys),
  ].map((mistake) => under(path, mistake));
}

function mistakesInCase({ keys }: Entry, chat: Chat): Mismatch[] {
  if (asArray(keys.get('user'))?.some((part) => typeof part === 'string')) {
    const message = '"user" is one message. For several, write "turns": [{"user": …}, {"user": …}].';
    return [{ path: ['user'], message }];
  }
  const mistakes = shapeMistakes('case', keys);
  if (mistakes.length > 0) return mistakes;
  if (keys.has('user') === keys.has('turns'))
    return [{ path: [], message: 'A case needs either a "user" message or "turns", and not both.' }];
  return [...(asObject(keys.get('handlers'))?.keys() ?? [])].flatMap((name) => {
    const isKnown = name === '*' || !chat.root.has('tools') || toolNames(chat).includes(name);
    return isKnown ? [] : { path: ['handlers', name], message: noSuchTool(name, chat) };
  });
}

/** How one part of a test fails the file's schema. */
function shapeMistakes(part: string, value: Json): Mismatch[] {
  const wrapper = new Map([[part, value]]);
  if (validate(toPlain(wrapper))) return [];
  const isStrayKey = ({ keyword }: ErrorObject): boolean => keyword === 'additionalProperties';
  const strayKeys = validate.errors!.filter(isStrayKey).map(({ instancePath, params, parentSchema }) => {
    const key = params.additionalProperty as string;
    const known = Object.keys(parentSchema!.properties as object);
    return { path: [...fromPointer(instancePath), key], message: notUnderstood(key, didYouMean(key, known), known) };
  });
  const mistakes = strayKeys.length > 0 ? strayKeys : describeErrors(validate.errors!, wrapper);
  return mistakes.map(({ path, message }) => ({ path: path.slice(1), message }));
}

function notUnderstood(key: string, meant: string | undefined, known: string[] = []): string {
  const advice = meant === undefined ? `Use ${known.join(', ')}.` : `Did you mean "${meant}"?`;
  return `${quote(key)} is not understood, so nothing would check it. ${advice}`;
}

function mistakesInValue({ key, value }: Expectation, chat: Chat): Mismatch[] {
  switch (key) {
    case 'schema':
      return unenforceableParts(value);
    case 'matches':
      return textsIn(value).flatMap(({ text, path }) => {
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
        return key === 'not_calls' ? misspeltBan(name, args, chat).map((mistake) => under([i], mistake)) : [];
      });
    default:
      return [];
  }
}

/** A misspelt ban forbids nothing. A name that resembles no tool is left alone: a shared base may ban what this chat lacks. */
function misspeltBan(name: string, args: Json | undefined, chat: Chat): Mismatch[] {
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

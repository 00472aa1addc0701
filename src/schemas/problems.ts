import type { ErrorObject } from 'ajv';
import { fromPointer, valueAt, type Path } from '../json/path';
import type { Json } from '../json/value';
import { typeOf, type JsonType } from './type-names';

/** One way in which a value fails a schema. */
export interface ValueProblem {
  /** To the value at fault: for a missing key its object, and for a key that is not allowed that key. */
  path: Path;
  /** A whole sentence, which names the value. */
  message: string;
  keyword: string;
  /** What the keyword asked for: the types, the allowed values, or the missing key. */
  wanted?: unknown[];
}

const TYPE_WORDS: Record<JsonType, string> = {
  string: 'a string',
  number: 'a number',
  integer: 'an integer',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  null: 'null',
};

export function describeTypes(types: readonly JsonType[]): string {
  return types.map((type) => TYPE_WORDS[type]).join(' or ');
}

export function describeTypeOf(value: Json): string {
  const type = typeOf(value);
  return type === 'boolean' ? 'a boolean' : TYPE_WORDS[type === 'integer' ? 'number' : type];
}

/** Puts ajv's errors in plain words, one for each fault. */
export function describeErrors(errors: readonly ErrorObject[], root: Json): ValueProblem[] {
  const problems = new Map<string, ValueProblem>();
  const kept = withoutBranchNoise(errors);
  const mistyped = new Set(kept.map((error) => error.keyword === 'type' && error.instancePath));
  for (const error of kept) {
    if (error.keyword !== 'type' && mistyped.has(error.instancePath)) continue;
    const problem = describe(error, root);
    problems.set(`${error.instancePath} ${problem.message}`, problem);
  }
  return [...problems.values()];
}

/** ajv lists every branch's errors before that of the `anyOf` or `oneOf`. Only a branch of the right type matters. */
function withoutBranchNoise(errors: readonly ErrorObject[]): ErrorObject[] {
  const kept: ErrorObject[] = [];
  for (const error of errors) {
    const { keyword, instancePath, schemaPath } = error;
    if (keyword === 'if' || error.propertyName !== undefined) continue;
    if (keyword !== 'anyOf' && keyword !== 'oneOf') {
      kept.push(error);
      continue;
    }
    const isInside = (other: ErrorObject): boolean => `${other.instancePath}/`.startsWith(`${instancePath}/`);
    const inside = kept.splice(kept.findLastIndex((other) => !isInside(other)) + 1);
    const mistyped = inside.filter((other) => other.keyword === 'type' && other.instancePath === instancePath);
    const branchOf = (other: ErrorObject): string | undefined =>
      other.schemaPath.startsWith(schemaPath) ? other.schemaPath.slice(schemaPath.length).split('/')[1] : undefined;
    const wrongBranches = new Set(mistyped.map(branchOf).filter(Boolean));
    const rest = inside.filter((other) => !mistyped.includes(other) && !wrongBranches.has(branchOf(other)));
    if (rest.length === 0 && mistyped.length > 0) {
      kept.push({ ...error, keyword: 'type', params: { type: mistyped.flatMap((other) => wantedBy(other)) } });
    } else if (rest.length > 0 && mistyped.length === (error.schema as unknown[]).length - 1) {
      for (const other of rest) kept.push(other);
    } else {
      kept.push(error);
    }
  }
  return kept;
}

function wantedBy({ params }: ErrorObject): unknown[] {
  if ('allowedValue' in params) return [params.allowedValue];
  return [...new Set([params.type ?? params.allowedValues ?? params.missingProperty ?? []].flat())];
}

function describe(error: ErrorObject, root: Json): ValueProblem {
  const { keyword, params } = error;
  const path = fromPointer(error.instancePath);
  const wanted = wantedBy(error);
  const key = (params.additionalProperty ?? params.unevaluatedProperty ?? params.propertyName) as string | undefined;
  if (key !== undefined) {
    const extra = [...path, key];
    return { path: extra, keyword: 'additionalProperties', message: `${nameOf(extra, root)} is not an allowed key.` };
  }
  const say = (message: string): ValueProblem => ({ path, keyword, wanted, message });
  const subject = nameOf(path, root);
  switch (keyword) {
    case 'required':
      return say(`${nameOf([...path, String(wanted[0])], root)} is required, but missing.`);
    case 'type':
      return say(
        `${subject} must be ${describeTypes(wanted as JsonType[])}, not ${describeTypeOf(valueAt(root, path) ?? null)}.`,
      );
    case 'enum':
    case 'const': {
      const shown = wanted.slice(0, 20).map((allowed) => JSON.stringify(allowed));
      return say(
        `${subject} must be ${shown.length > 1 ? 'one of ' : ''}${shown.join(', ')}${wanted.length > 20 ? ', …' : '.'}`,
      );
    }
    case 'anyOf':
    case 'oneOf':
      return say(`${subject} must match ${keyword === 'oneOf' ? 'exactly ' : ''}one of the forms under "${keyword}".`);
    case 'not':
    case 'false schema':
      return say(`${subject} is not allowed here.`);
    default:
      return say(`${subject} ${error.message!.replace('NOT', 'not')}.`);
  }
}

function nameOf(path: Path, root: Json): string {
  let written = '';
  let value: Json | undefined = root;
  for (const step of path) {
    written += Array.isArray(value) ? `[${step}]` : written === '' ? step : `.${step}`;
    value = valueAt(value, [step]);
  }
  return path.length === 0 ? 'The value' : `"${written}"`;
}

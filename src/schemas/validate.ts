import type { ErrorObject, ValidateFunction } from 'ajv';
import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { memoize } from '../common/memo';
import { printJson } from '../json/print';
import { isObject, toPlain, type Json, type JsonObject } from '../json/value';
import { schemaAsMeant } from './as-meant';
import { compilePattern } from './pattern';
import { describeErrors, type ValueProblem } from './problems';
import { withinTime } from './time-limit';

const TIME_LIMIT_MS = 250;
/**
 * One timeout may be due to a busy machine. After this many, a schema's patterns are skipped, since each value would
 * cost the same wait.
 */
const MAX_TIMEOUTS = 3;
const MAX_CACHED = 500;

/** When a check cannot finish, it is tried again without the keywords that can run away. */
const FALLBACKS = [[], ['pattern'], ['pattern', '$ref']];

const UNFINISHED: ValueProblem = {
  path: [],
  keyword: 'unfinished',
  message: 'It cannot be checked: a "pattern" takes too long, or a "$ref" leads back to itself.',
};

type Check = (value: unknown) => { errors: ErrorObject[]; isWhole: boolean };

/** Checks a value with ajv. Callers that care about start-up go through `checkValue`, which loads this on demand. */
export function validate(schema: Json, value: Json): ValueProblem[] {
  const object = isObject(schema) ? schema : new Map([['allOf', [schema]]]);
  return describeErrors(lenientCheckFor(object)(toPlain(value)).errors, value);
}

/** For a test, which must not pass on a part that went unchecked: `format` counts, and an unfinished check fails. */
export function validateStrictly(schema: JsonObject, value: Json): ValueProblem[] {
  const { errors, isWhole } = strictCheckFor(schema)(toPlain(value));
  return isWhole || errors.length > 0 ? describeErrors(errors, value) : [UNFINISHED];
}

const checksByText = new Map<string, Check>();

const lenientCheckFor = memoize((schema: JsonObject) => checkFor(schema, ['format']));
const strictCheckFor = memoize((schema: JsonObject) => checkFor(schema, []));

function checkFor(schema: JsonObject, ignored: string[]): Check {
  const text = `${ignored.join()} ${printJson(schema)}`;
  let check = checksByText.get(text);
  if (!check) {
    if (checksByText.size >= MAX_CACHED) checksByText.clear();
    check = lazyCheck(schema, ignored, /"(pattern|patternProperties|\$ref|\$dynamicRef)":/.test(text));
    checksByText.set(text, check);
  }
  return check;
}

function lazyCheck(schema: JsonObject, ignored: string[], canRunAway: boolean): Check {
  const compiled: ValidateFunction[] = [];
  const timeouts = FALLBACKS.map(() => 0);
  return (value) => {
    for (const [level, without] of FALLBACKS.entries()) {
      if (timeouts[level]! >= MAX_TIMEOUTS) continue;
      try {
        const fits = (compiled[level] ??= compile(schemaAsMeant(schema, [...ignored, ...without])));
        const verdict = canRunAway ? withinTime(TIME_LIMIT_MS, () => fits(value)) : fits(value);
        if (verdict !== undefined) return { errors: fits.errors ?? [], isWhole: level === 0 };
        timeouts[level]!++;
      } catch (error) {
        // A `$ref` cycle overflows the stack, and ajv's comparison trips over a key named `valueOf`.
        if (!(error instanceof RangeError || error instanceof TypeError)) throw error;
      }
    }
    return { errors: [], isWhole: false };
  };
}

/** An instance keeps everything that it has compiled, so each schema gets its own. Without meta-schemas that is cheap. */
function compile(schema: object): ValidateFunction {
  const regExp = Object.assign((pattern: string) => compilePattern(pattern) as RegExp, { code: 'compilePattern' });
  const ajv = new Ajv({
    allErrors: true,
    verbose: true,
    strict: false,
    meta: false,
    validateSchema: false,
    ownProperties: true,
    inlineRefs: false,
    multipleOfPrecision: 9,
    logger: false,
    code: { optimize: false, regExp },
  });
  return addFormats(ajv, { keywords: false }).compile(schema);
}

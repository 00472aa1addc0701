import { withinBudget } from './budget';
import { Scope, type Inputs } from './compile/scope';
import { compileScope } from './compile/statements';
import { Fault, tooDeep } from './fault';
import { GLOBALS } from './library/globals';
import { bind } from './python/access';
import { Origin } from './python/origin';
import { textOf, Writer } from './python/tracing';
import { fromJson, Undefined, type Value } from './python/values';
import { parseTemplate } from './syntax/statements';
import type { Rendered, Template, TemplateFailure, Variable } from './types';

/** Compiles Jinja as transformers' sandbox runs it. Neither this nor `render` throws on a bad template. */
export function compileTemplate(source: string): Template | TemplateFailure {
  return attempt((): Template => {
    const inputs: Inputs = { names: new Map(), read: new Set() };
    const scope = new Scope(inputs);
    const run = compileScope(parseTemplate(source), scope);

    function render(variables: ReadonlyMap<string, Variable>, now: Date): Rendered {
      const values = [...inputs.names.keys()].map((name) => resolve(name, variables.get(name), now));
      const out = new Writer();
      run(scope.newFrame(undefined, values, out));
      return { ok: true, text: textOf(out.finish()), spans: out.spans };
    }

    return {
      ok: true,
      variables: new Set([...inputs.read].filter((name) => !GLOBALS.has(name))),
      render: (variables, now = new Date()) => attempt(() => withinBudget(variables, () => render(variables, now))),
    };
  });
}

function resolve(name: string, variable: Variable | undefined, now: Date): Value {
  return variable
    ? fromJson(variable.value, variable.path && Origin.at(variable.path))
    : (bind(now, GLOBALS.get(name)) ?? new Undefined(name));
}

function attempt<Result>(work: () => Result): Result | TemplateFailure {
  try {
    return work();
  } catch (error) {
    const fault = error instanceof RangeError && error.message.includes('call stack') ? tooDeep() : error;
    if (!(fault instanceof Fault)) throw fault;
    return { ok: false, kind: fault.kind, message: fault.message, line: fault.line ?? 1 };
  }
}

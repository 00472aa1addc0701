import type { TemplateFailure } from './types';

/** Unwinds a parse or a render. `compileTemplate` and `render` hand it on as a value. */
export class Fault extends Error {
  constructor(
    readonly kind: TemplateFailure['kind'],
    message: string,
    public line?: number,
  ) {
    super(message);
  }
}

/** Fails as Python would, naming its exception class. */
export function raise(type: string, message: string): never {
  throw new Fault('runtime', `${type}: ${message}`);
}

export function unsupported(what: string): never {
  throw new Fault('unsupported', `${what} is not supported.`);
}

export function syntaxError(message: string, line: number): never {
  throw new Fault('syntax', message, line);
}

export function tooDeep(): Fault {
  return new Fault('budget', 'The template nests or recurses too deeply. Look for a macro that calls itself forever.');
}

/** Gives a fault the line of the innermost statement that it passes through. */
export function atLine(error: unknown, line: number): unknown {
  if (error instanceof Fault) error.line ??= line;
  return error;
}

import { printJson } from '../json/print';
import { isObject, type Json, type JsonObject } from '../json/value';
import { isKeyVariable, replaceVariables, valueOfVariable, variablesIn } from '../trust/environment';
import { CannotStart, type HandlerContext } from './kind';

/** An object of texts, such as `headers`, with its `${env:NAME}` references still in it. */
export function readTexts(written: Json | undefined, what: string): [string, string][] {
  if (written === undefined) return [];
  if (isObject(written) && [...written.values()].every((value) => typeof value === 'string')) {
    return [...(written as Map<string, string>)];
  }
  throw new Error(`The ${what} must be an object whose values are text.`);
}

/** The line of an approval that names the variables. Throws if one of them is a key's. */
export function describeVariables(spec: JsonObject, { keyVariables }: HandlerContext): string[] {
  const names = variablesIn(printJson(spec));
  const refused = names.find((name) => isKeyVariable(name, keyVariables));
  if (refused) throw new Error(`${refused} holds an endpoint's key, so a handler may not use it.`);
  return names.length > 0 ? [`Sends the values of: ${names.join(', ')}`] : [];
}

export function expand(text: string, { env }: HandlerContext, encode = (value: string) => value): string {
  return replaceVariables(text, (name) => {
    const value = valueOfVariable(name, env);
    if (value === undefined) throw new CannotStart(`The environment variable ${name} is not set.`);
    return encode(value);
  });
}

export function expandAll(texts: [string, string][], context: HandlerContext): Record<string, string> {
  return Object.fromEntries(texts.map(([name, value]) => [name, expand(value, context)]));
}

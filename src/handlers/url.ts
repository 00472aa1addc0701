import { printAsText } from '../json/print';
import type { Json, JsonObject } from '../json/value';

const PLACEHOLDER = /\{([^{}]+)\}/g;

/** The origin of a handler's URL, which must be written out in full. */
export function fixedOrigin(url: string, key: string): string {
  const [start] = /^https?:\/\/[^/?#\\\s]+(?=[/?#]|$)/i.exec(url) ?? [];
  if (start && /[{}]/.test(start)) {
    throw new Error(`The host in the "url" for "${key}" must be written out. No argument or variable may choose it.`);
  }
  if (!start || !URL.canParse(start)) throw new Error(`The "url" for "${key}" must be an http:// or https:// address.`);
  if (start.includes('@'))
    throw new Error(`The "url" for "${key}" may not hold a user name. Use an Authorization header.`);
  return new URL(start).origin;
}

/** Puts each `{name}` in, encoded for its place. `rest` is the arguments that have no place in the URL. */
export function fillUrl(template: string, args: JsonObject): { url: URL; rest: JsonObject } {
  const [, path = '', query] = /^([^?#]*)(?:\?([^#]*))?/.exec(template)!;
  const rest = new Map(args);
  const fill = (text: string): string =>
    text.replace(PLACEHOLDER, (_, name: string) => {
      rest.delete(name);
      return encode(args.get(name) ?? '');
    });
  const steps = path.split('/').map((step) => {
    const missing = placeholdersIn(step).find((name) => (args.get(name) ?? '') === '');
    if (missing)
      throw new Error(`The argument "${missing}" is part of the URL's path, so it may not be missing or empty.`);
    const filled = fill(step);
    // No encoding helps here: URLs read %2e as a dot too.
    if (filled !== step && /^(\.|%2e){1,2}$/i.test(filled))
      throw new Error(`"${filled}" cannot be part of the URL's path.`);
    return filled;
  });
  const isGiven = (pair: string): boolean => placeholdersIn(pair).every((name) => (args.get(name) ?? null) !== null);
  const pairs = query?.split('&').filter(isGiven).map(fill) ?? [];
  return { url: new URL(steps.join('/') + (pairs.length > 0 ? `?${pairs.join('&')}` : '')), rest };
}

/** Adds the arguments to the query, a list as one pair for each item. */
export function addQuery(url: URL, args: JsonObject): void {
  const fixed = [...args.keys()].find((name) => url.searchParams.has(name));
  if (fixed !== undefined) throw new Error(`The argument "${fixed}" is already set by the handler's URL.`);
  url.search = [url.search.slice(1), formEncode(args)].filter(Boolean).join('&');
}

export function formEncode(args: JsonObject): string {
  return [...args]
    .flatMap(([name, value]) => (Array.isArray(value) ? value : [value]).map((item) => [name, item] as const))
    .filter(([, item]) => item !== null)
    .map(([name, item]) => `${encode(name)}=${encode(item)}`)
    .join('&');
}

export function encode(value: Json): string {
  return encodeURIComponent(printAsText(value).toWellFormed());
}

function placeholdersIn(text: string): string[] {
  return Array.from(text.matchAll(PLACEHOLDER), ([, name]) => name!);
}

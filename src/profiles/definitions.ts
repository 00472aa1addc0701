import { asNumber, asString, isObject, toPlain, type Json } from '../json/value';
import { PROJECT, REGION } from './clouds';
import { profileNamed, PROFILES } from './profiles';
import type { Definitions, EndpointDefinition } from './types';

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const ROUTE =
  /^([^?#]*?\/\/[^?#]+?)(?:\/chat\/completions|(?<=\/v\d+)\/(?:chat|completions|messages|responses|models))\/*(?=[?#]|$)/;
const TYPES = Object.keys(PROFILES).join(', ');

const matches = (value: Json, pattern: RegExp): boolean => typeof value === 'string' && pattern.test(value);

/** What each key must be. The messages never quote a value, which may be a key in the wrong place. */
const FIELDS = new Map<string, [isValid: (value: Json) => boolean, what: string]>([
  ['type', [(value) => profileNamed(asString(value) ?? '') !== undefined, `one of: ${TYPES}`]],
  ['baseUrl', [(value) => isBaseUrl(asString(value) ?? ''), 'an http:// or https:// address with no password in it']],
  ['model', [(value) => typeof value === 'string', 'text']],
  ['apiKeyEnv', [(value) => matches(value, /^[A-Za-z_]\w*$/), 'the name of an environment variable, not the key']],
  ['apiKeyHeader', [(value) => matches(value, HEADER_NAME), 'the name of a header, such as api-key']],
  ['headers', [areHeaders, 'an object of header names and one-line ASCII texts']],
  ['region', [(value) => matches(value, REGION), 'the name of a region, such as eu-west-1 or europe-west4']],
  ['project', [(value) => matches(value, PROJECT), 'the id of a Google Cloud project']],
  ['awsProfile', [(value) => matches(value, /^.+$/), 'the name of an AWS profile']],
  ['login', [(value) => typeof value === 'boolean', 'true or false']],
  ['idleTimeoutMs', [(value) => (asNumber(value) ?? 0) >= 1 && asNumber(value)! < 2 ** 31, 'a number of milliseconds']],
]);

/** Checks the user's endpoints. A faulty one is left out, and has a sentence in `problems`. */
export function readDefinitions(value: Json | undefined): { definitions: Definitions; problems: string[] } {
  const definitions = new Map<string, EndpointDefinition>();
  if (!isObject(value)) {
    return {
      definitions,
      problems: value === undefined ? [] : ['Endpoints must be an object of definitions by name.'],
    };
  }
  const problems: string[] = [];
  for (const [name, definition] of value) {
    const fault = faultOf(definition);
    if (fault) problems.push(`The endpoint "${name}": ${fault}.`);
    else definitions.set(name, toPlain(definition) as EndpointDefinition);
  }
  return { definitions, problems };
}

export function isBaseUrl(text: string): boolean {
  const url = URL.parse(text);
  return url !== null && /^https?:$/.test(url.protocol) && url.username === '' && url.password === '';
}

/**
 * A provider's page often gives the whole address of a request, which people paste as the base URL. A short route is
 * taken off only after a version, as in `/v1/messages`, since a gateway may well be mounted at `/chat`.
 */
export function withoutRoute(baseUrl: string): string {
  return baseUrl.replace(ROUTE, '$1');
}

function faultOf(definition: Json): string | undefined {
  if (!isObject(definition) || !definition.has('type')) return `it needs a "type", one of: ${TYPES}`;
  for (const [key, value] of definition) {
    const field = FIELDS.get(key);
    if (!field) return `"${key}" is not one of: ${[...FIELDS.keys()].join(', ')}`;
    if (!field[0](value)) return `"${key}" must be ${field[1]}`;
  }
  return undefined;
}

function areHeaders(value: Json): boolean {
  return isObject(value) && [...value].every(([name, text]) => HEADER_NAME.test(name) && matches(text, /^[ -~]*$/));
}

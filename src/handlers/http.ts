import type { Fetch, FetchInit, FetchResponse } from '../http/types';
import { printJson } from '../json/print';
import { asObject, asString, toJson, type Json, type JsonObject } from '../json/value';
import { permissionFor } from '../trust/permission';
import { ToolCrash, type Prepare } from './kind';
import { decodeOutput, jsonOrText, readOutput } from './output';
import { addQuery, encode, fillUrl, fixedOrigin, formEncode } from './url';
import { describeVariables, expand, expandAll, readTexts } from './variables';

const MAX_REDIRECTS = 5;

/**
 * These statuses are answers about the call's arguments, such as "no such order". Any other error means that the tool
 * is down.
 */
const ANSWERING_STATUSES = [400, 404, 409, 410, 422];

export const prepareHttp: Prepare = ({ key, spec }, context) => {
  const request = asObject(spec.get('http'));
  const template = asString(request?.get('url')) ?? '';
  const origin = fixedOrigin(template, key);
  const method = asString(request?.get('method'))?.toUpperCase() ?? 'GET';
  const headers = readTexts(request?.get('headers'), `"headers" for "${key}"`);
  const hasBody = !['GET', 'HEAD', 'DELETE'].includes(method);
  const details = [
    `Host: ${origin}`,
    `Request: ${method} ${template}`,
    ...headers.map(([name, value]) => `Header: ${name}: ${value}`),
    ...describeVariables(spec, context),
    `The call's arguments go in the URL${hasBody ? ' and the body' : ''}.`,
  ];
  return {
    permission: permissionFor(`The handler for "${key}" sends a request.`, details, [spec, context.scope.folder]),
    async run(args, { signal }) {
      const { url, rest } = fillUrl(expand(template, context, encode), args);
      const init: FetchInit = { method, headers: expandAll(headers, context), redirect: 'manual', signal };
      // Some APIs refuse a request that has none.
      headerOr(init, 'user-agent', 'chatfile');
      if (hasBody) addBody(init, rest);
      else addQuery(url, rest);
      return resultOf(await fetchWithin(origin, url, init, context.fetch));
    },
  };
};

function addBody(init: FetchInit, args: JsonObject): void {
  const isForm = headerOr(init, 'content-type', 'application/json').includes('x-www-form-urlencoded');
  init.body = isForm ? formEncode(args) : printJson(args);
}

/** The header's value, which is set to the default if the handler gives none. */
function headerOr({ headers }: FetchInit, name: string, byDefault: string): string {
  return (headers[Object.keys(headers).find((written) => written.toLowerCase() === name) ?? name] ??= byDefault);
}

/** Follows redirects only within the origin that was approved. Nothing is retried, since a request may have effects. */
async function fetchWithin(origin: string, url: URL, init: FetchInit, fetch: Fetch): Promise<FetchResponse> {
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    if (url.origin !== origin) {
      throw new Error(`The server redirected to ${url.origin}. A handler talks only to the host that it names.`);
    }
    const response = await fetch(url.href, init).catch((error: unknown) => {
      throw unreachable(origin, error);
    });
    const target = [301, 302, 303, 307, 308].includes(response.status) && response.headers.get('location');
    if (!target) return response;
    await readOutput(response.body);
    url = new URL(target, url);
    const becomesGet = response.status === 303 || (response.status < 303 && init.method === 'POST');
    if (becomesGet) init = { ...init, method: 'GET', body: undefined };
  }
  throw new Error(`The server redirected more than ${MAX_REDIRECTS} times.`);
}

export function unreachable(origin: string, error: unknown): Error {
  const { message, cause } = error as Error & { cause?: NodeJS.ErrnoException };
  return new Error(`The request to ${origin} failed: ${cause?.message || cause?.code || message}`);
}

async function resultOf({ status, headers, body }: FetchResponse): Promise<Json> {
  const charset = /charset="?([\w-]+)/i.exec(headers.get('content-type') ?? '')?.[1];
  const bytes = await readOutput(body);
  if (status >= 200 && status < 300) return jsonOrText(decodeOutput(bytes, charset));
  // The status matters more than a stray byte in an error page.
  const value = jsonOrText(new TextDecoder(charset).decode(bytes));
  const result = toJson({
    error: `The server answered with status ${status}.`,
    body: value === '' ? undefined : value,
  });
  if (ANSWERING_STATUSES.includes(status)) return result;
  throw new ToolCrash(result);
}

// What both `capture` and `serve` need of an app's HTTP: its secrets, its route without them, and its body unpacked.
import type { IncomingHttpHeaders } from 'node:http';
import { brotliDecompressSync, constants, unzipSync } from 'node:zlib';
import { ok, problem, type Result } from '../common/result';
import { secretsAmong } from '../trust/secrets';
import { MAX_BODY_MEGABYTES } from './listen';

const KEY_HEADER = /^(authorization|(.*-)?api-?key|.*-token)$/;
const KEY_PARAMETER = /^((api[-_]?)?key|access_token|x-amz-(signature|security-token|credential))$/i;

/** The keys that a request carries in its headers or its query. */
export function secretsIn(path: string, headers: IncomingHttpHeaders): string[] {
  const named = Object.entries(headers).map(([name, value]) => [name, String(value)] as const);
  return [
    ...named.flatMap(([name, value]) => (KEY_HEADER.test(name) ? value.replace(/^(Bearer|Basic) /i, '') : [])),
    ...secretsAmong(named.filter(([name]) => !name.includes('idempotency'))).map(({ value }) => value),
    ...[...queryOf(path)].flatMap(([name, value]) => (KEY_PARAMETER.test(name) ? value : [])),
  ];
}

export function withoutKeys(path: string): string {
  const query = new URLSearchParams([...queryOf(path)].filter(([name]) => !KEY_PARAMETER.test(name)));
  query.sort();
  return path.split('?')[0]! + (query.size > 0 ? `?${query}` : '');
}

function queryOf(path: string): URLSearchParams {
  return new URLSearchParams(path.includes('?') ? path.slice(path.indexOf('?')) : '');
}

/** A body that broke off gives as much as it holds. */
export function decompress(body: Uint8Array | undefined, headers: IncomingHttpHeaders): Result<Buffer> {
  const tooLarge = problem('too-large', `a body is larger than the limit of ${MAX_BODY_MEGABYTES} MB`);
  if (!body) return tooLarge;
  const encoding = headers['content-encoding']?.toLowerCase() ?? 'identity';
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.length);
  if (encoding === 'identity' || bytes.length === 0) return ok(bytes);
  const maxOutputLength = MAX_BODY_MEGABYTES * 2 ** 20;
  try {
    if (encoding === 'br')
      return ok(brotliDecompressSync(bytes, { maxOutputLength, finishFlush: constants.BROTLI_OPERATION_FLUSH }));
    return ok(unzipSync(bytes, { maxOutputLength, finishFlush: constants.Z_SYNC_FLUSH }));
  } catch (error) {
    if (error instanceof RangeError) return tooLarge;
    return problem('encoding', `a body is compressed as "${encoding}", and cannot be unpacked`);
  }
}

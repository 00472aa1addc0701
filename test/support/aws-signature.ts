import { createHash, createHmac } from 'node:crypto';

const hash = (text) => createHash('sha256').update(text).digest('hex');

/** The Signature Version 4 that a request should have, worked out from what a server received. */
export function awsSignatureOf({ method, url, headers, text }, secret) {
  const [, scope, names] = /Credential=[^/]+\/(\S+), SignedHeaders=(\S+),/.exec(headers.authorization);
  const [path, query = ''] = url.split('?');
  const canonical = [
    method,
    path.split('/').map(encodeURIComponent).join('/'),
    query.split('&').sort().join('&'),
    ...names.split(';').map((name) => `${name}:${headers[name]}`),
    '',
    names,
    hash(text),
  ];
  const toSign = ['AWS4-HMAC-SHA256', headers['x-amz-date'], scope, hash(canonical.join('\n'))].join('\n');
  const sign = (key, step) => createHmac('sha256', key).update(step).digest();
  return [...scope.split('/'), toSign].reduce(sign, `AWS4${secret}`).toString('hex');
}

import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';

/**
 * Serves `files` by path on loopback, with ranges, as a registry or the hub does. `intercept(request, response, body)`
 * may answer a request itself, and then returns true.
 */
export async function startDownloadServer(files, intercept = () => false) {
  const requests = [];
  const server = createServer((request, response) => {
    const { url, headers } = request;
    requests.push({ url, range: headers.range, authorization: headers.authorization });
    const body = files[url.split('?')[0]];
    if (intercept(request, response, body)) return;
    if (body === undefined) return response.writeHead(404).end('Not found.');
    const from = Number(/^bytes=(\d+)-$/.exec(headers.range ?? '')?.[1] ?? 0);
    response.writeHead(from > 0 ? 206 : 200).end(Buffer.from(body).subarray(from));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  return { origin: `http://127.0.0.1:${server.address().port}`, requests, close };
}

/** The hub's listing of a repository that holds these files, and the files themselves. */
export function hubRepository(repo, files) {
  const listing = Object.entries(files).map(([path, body]) => ({
    type: 'file',
    path,
    size: body.length,
    lfs: { oid: createHash('sha256').update(body).digest('hex'), size: body.length },
  }));
  return {
    [`/api/models/${repo}/tree/main`]: JSON.stringify(listing),
    ...Object.fromEntries(Object.entries(files).map(([path, body]) => [`/${repo}/resolve/main/${path}`, body])),
  };
}

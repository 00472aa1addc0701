import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { onTestFinished } from 'vitest';

/** A forward proxy for one test, which leads only to the server at `origin`. `seen` holds each request's first line. */
export async function proxyTo(origin) {
  const { hostname: host, port } = new URL(origin);
  const seen = [];
  const note = ({ method, url, headers }) =>
    seen.push({ line: `${method} ${url}`, login: headers['proxy-authorization'] });
  const server = createServer((incoming, response) => {
    note(incoming);
    const { method, headers, url } = incoming;
    const onward = request({ host, port, method, headers, path: new URL(url).pathname }, (reply) => {
      reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    });
    incoming.pipe(onward);
  });
  server.on('connect', (incoming, client) => {
    note(incoming);
    const onward = connect(Number(port), host, () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    for (const socket of [client, onward]) socket.on('error', () => socket.destroy());
    client.pipe(onward).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { address: `127.0.0.1:${server.address().port}`, seen };
}

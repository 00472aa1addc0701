// For host suites that run chats against scripted servers.
import { readFileSync } from 'node:fs';
import { chatOf, tool, user } from '../../support/chat';
import { startModelServer } from '../../support/model-server';
import { closeEditors, configure, services, until } from './host';

export const LOOKUP = { calls: [{ name: 'lookup', arguments: { id: 'T1' } }] };

export const lookupChat = (more = {}) => ({
  endpoint: 'scripted',
  model: 'm',
  messages: [user('Has T1 been paid?')],
  tools: [tool('lookup', { id: { type: 'string' } })],
  handlers: { lookup: { mock: [{ result: { status: 'Paid' } }] } },
  ...more,
});

export const rolesIn = (text) =>
  chatOf(text)
    .messages.map(({ role }) => role)
    .join(' ');
export const onDisk = (uri) => readFileSync(uri.fsPath, 'utf8');

/** Gives `serve(script)`, which starts a server for one test and defines it as the endpoint "scripted". */
export function useServers() {
  const servers = [];
  afterEach(async () => {
    const { runs } = await services();
    for (const { uri } of runs.running) runs.stop(uri);
    await until(() => runs.running.length === 0);
    await Promise.all(servers.splice(0).map((server) => server.close()));
    await closeEditors();
  });
  after(() => configure({ 'chatfile.endpoints': undefined, 'chatfile.defaultEndpoint': undefined }));
  return async function serve(script, options = {}) {
    const server = await startModelServer(script, options);
    servers.push(server);
    await configure({ 'chatfile.endpoints': { scripted: { type: 'vllm', baseUrl: server.baseUrl } } });
    return server;
  };
}

/** A promise for a script to wait on, with `open()` to settle it. */
export function gate() {
  let open;
  return Object.assign(new Promise((resolve) => (open = resolve)), { open });
}

// Times the editor's commands for tests, documents and conversion in real VS Code, on small and large inputs.
import { runInHost } from '../test/editor/support/suites';
import { startModelServer } from '../test/support/model-server';
import { paymentModel } from '../test/support/payment-chat';

const server = await startModelServer((request) => {
  server.requests.length = 0;
  return paymentModel(request);
});
const settings = { 'chatfile.endpoints': { scripted: { type: 'llamacpp', baseUrl: server.baseUrl } } };
const passed = await runInHost(['bench/commands/in-host.ts'], { settings, reporter: 'base' });
await server.close();
if (!passed) throw new Error('The benchmark failed inside the extension host.');

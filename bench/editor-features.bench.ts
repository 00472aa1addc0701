// Each feature in real VS Code: the extension host's longest pause on a small input, a large one, and ten times that.
import { runInHost } from '../test/editor/support/suites';
import { startModelServer } from '../test/support/model-server';
import { shopModel } from './features/shop';

const server = await startModelServer((request) => ((server.requests.length = 0), shopModel(request)));
const settings = {
  'chatfile.endpoints': { scripted: { type: 'llamacpp', baseUrl: server.baseUrl } },
  'chatfile.defaultEndpoint': 'scripted',
};
const passed = await runInHost(['bench/editor-features/in-host.ts'], { settings, reporter: 'base' });
await server.close();
if (!passed) throw new Error('The benchmark failed inside the extension host.');

// Times the extension in real VS Code. The server runs here, so that its work is not counted against the host.
import { runInHost } from '../test/editor/support/suites';
import { startModelServer } from '../test/support/model-server';

const PARAGRAPH =
  'The **parcel** left the depot on time, and `T1001` was <co>paid in full</co: 0:[0]>. 包裹已送达。\n\n';

// The question is the answer's length in KB. All its tokens come at once, which is the hardest case for the host.
const server = await startModelServer(({ body }) => {
  const kilobytes = Number(/(\d+) KB/.exec(JSON.stringify(body.messages))![1]);
  return { text: PARAGRAPH.repeat((kilobytes * 1000) / PARAGRAPH.length).match(/[^]{1,4}/g)! };
});
const settings = { 'chatfile.endpoints': { scripted: { type: 'vllm', baseUrl: server.baseUrl } } };
const passed = await runInHost(['bench/editor/in-host.ts'], { settings, reporter: 'base' });
await server.close();
if (!passed) throw new Error('The benchmark failed inside the extension host.');

// 500 chats on one base of 128 tools, in real VS Code.
import { runInHost } from '../test/editor/support/suites';

const passed = await runInHost(['bench/editor-sharing/in-host.ts'], { reporter: 'base' });
if (!passed) throw new Error('The benchmark failed inside the extension host.');

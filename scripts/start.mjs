// `npm start`, after the build: runs an example from its recording, and says what to do next.
import { spawnSync } from 'node:child_process';

const args = ['run', 'examples/payments.chat.json', '--replay'];
console.log(`\n$ chatfile ${args.join(' ')}`);
const { status } = spawnSync(process.execPath, ['dist/cli/main.js', ...args], { stdio: 'inherit' });
if (status !== 0) process.exit(status ?? 1);

console.log(`
That was a recording. To run it live on this machine, with no key (it asks before it downloads 2 GB):
  node dist/cli/main.js run examples/payments.chat.json --endpoint embedded

The extension is in chatfile.vsix. Install it, then run "Chatfile: Open Example" in the editor:
  code --install-extension chatfile.vsix

For the chatfile command on your PATH:
  npm link`);

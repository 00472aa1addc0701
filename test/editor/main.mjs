// npm run test:editor [-- --code-server] [--grep TEXT] [--bail] [NAME…]
// NAME picks files: `run` is run.host.ts and run.ui.ts, and `run.ui` only the second.
import path from 'node:path';
import { parseArgs } from 'node:util';
import { execaNode } from 'execa';

const { values, positionals } = parseArgs({
  options: { 'code-server': { type: 'boolean' }, grep: { type: 'string' }, bail: { type: 'boolean' } },
  allowPositionals: true,
});
const { exitCode } = await execaNode('scripts/run.mjs', ['test/editor/support/run-suites.ts', ...positionals], {
  cwd: path.resolve(import.meta.dirname, '../..'),
  env: {
    CHATFILE_TEST_EDITOR: values['code-server'] ? 'code-server' : 'desktop',
    CHATFILE_TEST_MOCHA: JSON.stringify({ fgrep: values.grep, bail: values.bail }),
  },
  stdio: 'inherit',
  reject: false,
});
process.exitCode = exitCode ?? 1;

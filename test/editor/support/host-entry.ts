// What the editor loads into its extension host to run the suites there.
import { appendFileSync } from 'node:fs';
import { format } from 'node:util';
import Mocha from 'mocha';
import { runMocha } from './mocha';

export async function run() {
  const { files, output, reporter } = JSON.parse(process.env.CHATFILE_EDITOR_TEST);
  // The host's own console goes to the workbench, where nobody reads it.
  const log = (...args) => appendFileSync(output, `${format(...args)}\n`);
  Mocha.reporters.Base.consoleLog = log;
  globalThis.console = { ...console, log };
  try {
    if (!(await runMocha(files, { timeout: 60_000, reporter }))) throw new Error('Some tests failed.');
  } catch (error) {
    log(error.message);
    throw error;
  }
}

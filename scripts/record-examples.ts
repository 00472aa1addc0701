// npm run record:examples [-- NAME…]: records the examples from the embedded endpoint's model. It fails if one does not pass.
import { mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { useEngine } from '../test/support/embedded-engine';
import { embeddedModel } from '../test/support/live-model';

/** A recording names its model as the command line did, so the file gets a telling name with no folder. */
const MODEL = 'SmolLM3-3B-Q4_0.gguf';

const all = readdirSync('examples').flatMap((file) => /^(.+)\.chat\.json$/.exec(file)?.[1] ?? []);
const names = process.argv.length > 2 ? process.argv.slice(2) : all;
const [weights] = await Promise.all([embeddedModel(), useEngine()]);
const cwd = mkdtempSync(path.join(tmpdir(), 'chatfile-'));
symlinkSync(weights, path.join(cwd, MODEL));
for (const name of names) rmSync(`examples/${name}.recording.json`, { force: true });

const files = names.map((name) => path.resolve(`examples/${name}.chat.json`));
const flags = ['--record', '--trust', '--jobs', '1', '--endpoint', 'embedded', '--model', MODEL];
const args = [path.resolve('dist/cli/main.js'), 'test', ...files, ...flags];
process.exitCode = (await execa(process.execPath, args, { cwd, reject: false, stdio: 'inherit' })).exitCode ?? 1;
rmSync(cwd, { recursive: true });

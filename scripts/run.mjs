// Runs a TypeScript script, which Node 20 cannot do by itself: node scripts/run.mjs SCRIPT [ARGUMENTS]
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { build } from 'esbuild';
import { nodeBundle } from './bundling.mjs';

const [script, ...args] = process.argv.slice(2);
const outfile = path.join('.cache', 'scripts', `${script.replace(/\W+/g, '-')}.mjs`);
await build({ ...nodeBundle, entryPoints: [script], outfile, format: 'esm', packages: 'external', sourcemap: true });
process.exit(spawnSync(process.execPath, ['--enable-source-maps', outfile, ...args], { stdio: 'inherit' }).status ?? 1);

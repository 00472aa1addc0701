// npm run bench [-- AREA…]: times each area, one after another, and prints a Markdown table for each.
import { spawnSync } from 'node:child_process';
import { cpus } from 'node:os';
import path from 'node:path';
import { globbySync } from 'globby';

const wanted = process.argv.slice(2);
const areas = globbySync('bench/*.bench.ts')
  .sort()
  .map((file) => ({ file, area: path.basename(file, '.bench.ts') }));
const unknown = wanted.filter((name) => !areas.some(({ area }) => area === name));
if (unknown.length > 0) throw new Error(`No benchmark is named ${unknown.join(', ')}.`);

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}`);
for (const { file, area } of areas.filter(({ area }) => wanted.length === 0 || wanted.includes(area))) {
  console.log(`\n### ${area}\n\n| What | Measured | Target | Met |\n| --- | --- | --- | --- |`);
  // A process for each, so that one area's garbage and compiled code do not colour the next.
  const { status } = spawnSync(process.execPath, ['scripts/run.mjs', file], { stdio: 'inherit' });
  if (status !== 0) process.exitCode = 1;
}

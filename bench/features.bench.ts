// Each feature through the built command line: on a small input, a large one, and ten times the large one. A row gives
// the three CPU times and the last peak of memory. Its figure is the growth from large to largest, without start-up.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { writeFiles } from '../test/support/files';
import { startModelServer } from '../test/support/model-server';
import { FEATURES, type Feature } from './features/list';
import { shopModel } from './features/shop';
import { COLD_ENV, isChosen, report } from './measure';
import { usageOf, type Usage } from './peak-memory';

const [SMALL, GROWTH] = [2, 10];
/** A smaller difference from the small input's time is noise. */
const RESOLUTION_SECONDS = 0.05;
const TIMEOUT_MS = 120_000;

const cli = path.resolve('dist/cli/main.js');
const server = await startModelServer((request) => ((server.requests.length = 0), shopModel(request)));
const stepsOf = ({ commands }: Feature) => commands.map((one) => (typeof one === 'string' ? { line: one } : one));

async function runAll(feature: Feature, count: number): Promise<Usage[]> {
  const cwd = mkdtempSync(path.join(tmpdir(), 'chatfile-bench-'));
  try {
    writeFiles(cwd, await feature.files(count));
    const usages = [];
    for (const { line, before, status = 0 } of stepsOf(feature)) {
      writeFiles(cwd, before?.(count) ?? {});
      const args = line.replace('URL', server.baseUrl).split(' ');
      usages.push(await usageOf([cli, ...args], [status], { cwd, env: COLD_ENV, timeout: TIMEOUT_MS }));
    }
    return usages;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

for (const [name, feature] of Object.entries(FEATURES).filter(([name]) => isChosen(name))) {
  const counts = [SMALL, feature.count, GROWTH * feature.count];
  const runs: Usage[][] = [];
  try {
    for (const count of counts) runs.push(await runAll(feature, count));
  } catch (error) {
    console.error(`${name}, with ${counts[runs.length]} ${feature.unit}: ${error.message}`);
    process.exitCode = 1;
    continue;
  }
  stepsOf(feature).forEach(({ line }, i) => {
    const [small, large, largest] = runs.map((usages) => usages[i]!.seconds) as [number, number, number];
    const command = line.replace(/ a\.chat\.json| --base-url URL| --endpoint \w+| --out \w+| -- .*/g, '');
    const figures = `${[small, large, largest].map((s) => s.toFixed(2)).join(' / ')} s, ${Math.round(runs[2]![i]!.MB)} MB`;
    const growth = (largest - small) / Math.max(large - small, RESOLUTION_SECONDS);
    report(`${name}: \`${command}\`, ${counts.join(' / ')} ${feature.unit}: ${figures}`, growth, 'x', {
      atMost: GROWTH,
    });
  });
}
await server.close();

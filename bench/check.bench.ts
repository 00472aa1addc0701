// Times `chatfile check` beside mistral-common's validator, and diagnostics in real VS Code.
import assert from 'node:assert/strict';
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { mistralPython, validateWithMistral } from '../test/conformance/mistral-validator';
import { runInHost } from '../test/editor/support/suites';
import { chatWithTools, talkRecord, trainingRecord } from './check/inputs';
import { COLD_ENV, race, report, time } from './measure';
import { peakMemory } from './peak-memory';

const RECORDS = 100_000;
const folder = mkdtempSync(path.join(tmpdir(), 'chatfile-bench-'));
const check = (file: string): string[] => ['dist/cli/main.js', 'check', file, '--endpoint', 'mistral', '--json'];

async function dataSet(what: string, record: (i: number) => string, rounds: number, atLeast?: number): Promise<void> {
  const file = path.join(folder, 'records.jsonl');
  writeFileSync(file, '');
  for (let start = 0; start < RECORDS; start += 1000) {
    appendFileSync(file, Array.from({ length: 1000 }, (_, i) => `${record(start + i)}\n`).join(''));
  }
  let [ourLines, theirLines]: number[][] = [];
  const [ours, theirs] = await race(
    [
      async () => {
        const { stdout } = await execa(process.execPath, check(file), { reject: false, env: COLD_ENV });
        ourLines = [...new Set<number>(JSON.parse(stdout).map(({ line }: { line: number }) => line))];
      },
      async () => {
        theirLines = (await validateWithMistral(file, 'v13', 'finetuning')).flatMap((reason, i) =>
          reason ? i + 1 : [],
        );
      },
    ],
    rounds,
  );
  assert.deepEqual(ourLines, theirLines, 'Both must find the planted faults, and nothing else.');
  report(`check, 100,000 records ${what}`, ours! / 1000, 's');
  report('The same in mistral-common, over ours', theirs! / ours!, 'x', { atLeast });
  report('Peak memory of check', await peakMemory(check(file), [1]), 'MB', { atMost: 200 });
}

async function oneFile(what: string, text: string): Promise<void> {
  const file = path.join(folder, 'a.chat.json');
  writeFileSync(file, text);
  report(`Cold check of ${what}`, await time(() => execa(process.execPath, check(file), { env: COLD_ENV })), 'ms');
}

try {
  await mistralPython();
  await oneFile('a small chat', chatWithTools(2, 2000));
  await oneFile('5 MB', chatWithTools(128, 5_000_000));
  await oneFile('50 MB', chatWithTools(128, 50_000_000));
  await dataSet('with two tools and a call each', (i) => trainingRecord(i, 2), 1, 5);
  await dataSet('of plain talk', (i) => trainingRecord(i, 0), 3);
  await dataSet('of plain talk in Chinese', talkRecord.Chinese, 3);
  await dataSet('of twenty long messages', talkRecord.long, 1);
} finally {
  rmSync(folder, { recursive: true });
}
if (!(await runInHost(['bench/check/in-host.ts'], { reporter: 'base' })))
  throw new Error('The benchmark failed inside the extension host.');

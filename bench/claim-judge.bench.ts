// Words and then the embedded model, as the judge of labelled claims. It takes a quarter of an hour on two fast cores, so each
// verdict is cached, and a run that was cut short goes on where it stopped.
//   node scripts/run.mjs bench/claim-judge.bench.ts [--half tune] [--each 26] [--sets wice,citecheck] [--minutes 5] [--peer 0]
import { hash } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { readChat } from '../src/chat/read';
import { checkClaim } from '../src/citations/claims';
import { printJson } from '../src/json/print';
import { questionAbout } from '../src/judge/claim-question';
import { isForJudge } from '../src/judge/claims';
import { askJudge, type Question } from '../src/judge/judge';
import { cacheFolder } from '../test/support/cache';
import { askEmbedded, useEngine } from '../test/support/embedded-engine';
import { embeddedModelAsDownloaded } from '../test/support/live-model';
import { claimIn, rows, SETS, syntheticRows, type Labelled } from './claims/rows';
import { median, report } from './measure';
import { plainQuestionAbout } from './peers/plain-judge';

const ALL_SETS = [...SETS, 'everyday', 'short-spans'];

const { values: flags } = parseArgs({
  options: {
    half: { type: 'string', default: 'test' },
    each: { type: 'string', default: '37' },
    sets: { type: 'string', default: ALL_SETS.join() },
    peer: { type: 'string', default: '48' },
    minutes: { type: 'string', default: 'Infinity' },
  },
});
const deadline = performance.now() + Number(flags.minutes) * 60_000;

/** `--each` rows of each label from each set. They take turns, so that a run that is cut short is still balanced. */
function sample(): Labelled[] {
  const groups = flags.sets
    .split(',')
    .flatMap((set) =>
      [true, false].map((label) =>
        rows
          .filter((row) => row.set === set && row.supported === label)
          .filter((_, i) => i % 2 === Number(flags.half === 'test')),
      ),
    );
  return Array.from({ length: Number(flags.each) }, (_, i) => groups.flatMap((group) => group[i] ?? [])).flat();
}

interface Judged {
  pass: boolean;
  seconds: number;
  promptTokens: number;
}

const [weights, { CHATFILE_THREADS }] = await Promise.all([embeddedModelAsDownloaded(), useEngine()]);
const cacheFile = path.join(
  cacheFolder('claim-judge'),
  `${path.parse(weights).name}-${CHATFILE_THREADS}-threads.jsonl`,
);
mkdirSync(path.dirname(cacheFile), { recursive: true });
const lines = existsSync(cacheFile) ? readFileSync(cacheFile, 'utf8').split('\n').filter(Boolean) : [];
const cache = new Map<string, Judged>(lines.map((line) => JSON.parse(line)));

async function judged(question: Question): Promise<Judged | undefined> {
  const key = hash('sha256', printJson({ ...question.brief!() }));
  if (cache.has(key) || performance.now() > deadline) return cache.get(key);
  let promptTokens = 0;
  const endpoint = {
    name: 'embedded',
    async *send(chat) {
      for await (const event of askEmbedded(chat, weights)) {
        if (event.type === 'reply') promptTokens = event.reply.usage!.inputTokens;
        yield event;
      }
    },
  };
  const start = performance.now();
  const verdict = await askJudge(endpoint, readChat(new Map()), question, new AbortController().signal, true);
  if (!verdict.ok) throw new Error(verdict.message);
  const entry = { pass: verdict.value.pass, seconds: (performance.now() - start) / 1000, promptTokens };
  appendFileSync(cacheFile, `${JSON.stringify([key, entry])}\n`);
  return entry;
}

const results: (Labelled & { pass: boolean; asked?: Judged })[] = [];
for (const row of [...sample(), ...syntheticRows.filter(({ set }) => flags.sets.includes(set))]) {
  const claim = claimIn(row);
  const asked = isForJudge(claim) ? await judged(questionAbout(claim)) : null;
  // Rows that need no judge are not counted past the cut either, since they would flatter the result.
  if (asked === undefined) break;
  results.push({ ...row, pass: asked?.pass ?? checkClaim(claim).support === 'supported', asked: asked ?? undefined });
}

function reportAccuracy(name: string, sets: string[], atLeast?: number): void {
  const labels = [true, false].map((label) =>
    results.filter((row) => sets.includes(row.set) && row.supported === label),
  );
  if (labels.some(({ length }) => length === 0)) return;
  const right = labels.map((some) => some.filter(({ pass, supported }) => pass === supported).length);
  const shares = labels.map(({ length }, i) => right[i]! / length);
  const variance = shares.reduce((sum, share, i) => sum + (share * (1 - share)) / labels[i]!.length, 0) / 4;
  const counts = `${right[0]} of ${labels[0]!.length} true, ${right[1]} of ${labels[1]!.length} false`;
  const interval = `±${Math.round(196 * Math.sqrt(variance))} at 95%`;
  report(`${name}: balanced accuracy (${counts}; ${interval})`, 50 * (shares[0]! + shares[1]!), '%', { atLeast });
}

for (const set of ALL_SETS) reportAccuracy(set, [set]);
reportAccuracy('wice, summedits and citecheck', SETS.slice(0, 3), 80);
// The synthetic claims are short, and would flatter the time.
const timed = results.filter(({ set }) => SETS.includes(set));
const asked = timed.flatMap((row) => row.asked ?? []);
if (asked.length === 0) process.exit();
report(`Claims that went to the judge, of ${timed.length}`, asked.length, 'claims');
report(
  `A claim, with CHATFILE_THREADS=${CHATFILE_THREADS} (median)`,
  median(asked.map(({ seconds }) => seconds)),
  's',
  { atMost: 6.5 },
);
report(
  'Its prompt, with the fixed start that is read once (median)',
  median(asked.map((one) => one.promptTokens)),
  'tokens',
);

// `--peer` claims are timed again in the plain way, after the others, so that neither way reuses what the other has read.
const compared = timed.filter((row) => row.asked && row.set !== 'expertqa').slice(0, Number(flags.peer));
const seconds = { own: 0, plain: 0 };
for (const row of compared) {
  const plain = await judged(plainQuestionAbout(claimIn(row)));
  if (!plain) break;
  seconds.own += row.asked!.seconds;
  seconds.plain += plain.seconds;
}
if (seconds.plain > 0)
  report('Its time as a share of the plain way’s', (100 * seconds.own) / seconds.plain, '%', { atMost: 50 });
process.exit();

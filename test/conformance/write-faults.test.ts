// Runs every command that writes a file while the disk fails, the user interrupts, or another program writes too.
import { chmodSync, linkSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { execa, execaSync } from 'execa';
import pLimit from 'p-limit';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readChatFile } from '../../src/chat/read';
import { chatfile, folderWith, projectRoot } from '../support/cli';
import { startModelServer } from '../support/model-server';
import { ANSWER, WRITERS } from './faults/writers';

const HOOK = path.join(import.meta.dirname, 'faults/disk.cjs');
const CLI = [process.execPath, path.join(projectRoot, 'dist/cli/main.js')];
const canMount =
  execaSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'tmpfs', '/tmp'], { reject: false }).exitCode === 0;

const counts = { runs: 0 };
const tally = (fault) => void (counts.runs++, (counts[fault] = (counts[fault] ?? 0) + 1));
const fewAtOnce = pLimit(3);
let server;

beforeAll(async () => {
  server = await startModelServer(({ body }) => {
    const wantsCall = body.model === 'calling' && body.messages.at(-1).role === 'user';
    return wantsCall ? { calls: [{ id: 'look00001', name: 'look', arguments: {} }] } : ANSWER;
  });
});
afterAll(async () => {
  console.log(counts);
  await server.close();
});

function prepare({ name, files, args, target, isLinked, asks }) {
  const cwd = folderWith(files);
  if (target) chmodSync(path.join(cwd, target), 0o640);
  if (isLinked) linkSync(path.join(cwd, target), path.join(cwd, 'twin.json'));
  const model = name.startsWith('run') ? 'calling' : 'answering';
  const local = { type: 'openai-compatible', baseUrl: server.baseUrl, model };
  const flags = asks ? ['--endpoints', path.join(folderWith({ 'e.json': { local } }), 'e.json')] : [];
  return { cwd, args: [...args, ...flags], before: filesIn(cwd) };
}

/** With every number as 0, since times differ from run to run. */
function filesIn(folder) {
  const read = (name) => readFileSync(path.join(folder, name), 'utf8').replace(/\d[\d.]*/g, '0');
  return Object.fromEntries(readdirSync(folder).map((name) => [name, read(name)]));
}

function withHook(settings) {
  return { NODE_OPTIONS: `--require ${JSON.stringify(HOOK)}`, DISK_FAULT: JSON.stringify(settings) };
}

/** The files that an undisturbed run leaves, and its operations on the disk. */
async function cleanRun(writer) {
  const { cwd, args, before } = prepare(writer);
  const log = path.join(folderWith(), 'operations.json');
  const { exitCode, stderr } = await chatfile(args, { cwd, env: withHook({ log }) });
  expect(exitCode, stderr).toBe(0);
  expect(filesIn(cwd)).not.toEqual(before);
  return { wanted: filesIn(cwd), operations: JSON.parse(readFileSync(log, 'utf8')) };
}

/** Each file is the old one or the new one, status 0 means the new one, and nothing else is left. */
function expectNothingLost(writer, { cwd, before }, wanted, { exitCode, signal, stdout, stderr }, fault) {
  const after = filesIn(cwd);
  const output = stdout + stderr;
  expect(output).not.toMatch(/\n\s+at .*:\d+:\d+/);
  if (exitCode === 0) return expect(after).toEqual(wanted);
  if (!signal && !fault.startsWith('SIG')) expect(output).toContain('Cannot write');
  // A file that is overwritten in place has a backup for as long as it is neither old nor new.
  const backup = Object.keys(after).find((name) => name.includes('.backup-'));
  if (backup && after[backup] === before[writer.target]) {
    return expect(fault === 'SIGKILL' || output.includes(backup), output).toBe(true);
  }
  for (const name of new Set([...Object.keys(before), ...Object.keys(after)])) {
    if (name.startsWith('.') && fault === 'SIGKILL') continue;
    if (writer.name.startsWith('run')) expectWholeSteps(after[name], before[writer.target], name, output);
    else expect([before[name], wanted[name]].includes(after[name]), name).toBe(true);
  }
  if (writer.name.startsWith('run') && !fault.startsWith('SIG') && stdout.includes(ANSWER)) {
    expect([...Object.values(after), stderr].join()).toContain(ANSWER);
  }
}

/** A run may have saved any number of its steps, into the chat or into a side file that it names. */
function expectWholeSteps(text, original, name, output) {
  const contentsOf = ({ chat }) => chat.messages.map(({ content }) => content);
  const [now, old] = [readChatFile(text), contentsOf(readChatFile(original))];
  expect([now.json.problems, contentsOf(now).slice(0, old.length)], name).toEqual([[], old]);
  if (name !== 'a.chat.json') expect(output).toContain(name);
}

describe.each(WRITERS)('$name', { timeout: 600_000 }, (writer) => {
  test('loses nothing, whichever of its operations goes wrong', async () => {
    const { wanted, operations } = await cleanRun(writer);
    const trials = operations.flatMap((operation, at) => {
      const faults = ['full disk', 'failed operation', 'SIGINT', 'SIGKILL'];
      if (operation === 'write') faults.push('short write');
      // No system lets us compare and replace a file in one step, so a writer that takes no lock is safe up to that step.
      if (writer.target && operation !== 'rename' && operation !== 'ftruncate') faults.push('other writer');
      return faults.map((fault) => ({ operation, at, fault }));
    });
    await fewAtOnce.map(trials, async ({ operation, at, fault }) => {
      const setup = prepare(writer);
      const { cwd, args } = setup;
      const line = writer.line.replace('Hi', 'typed meanwhile');
      const result = await chatfile(args, { cwd, env: withHook({ fault, at, file: writer.target, line }) });
      tally(fault === 'failed operation' ? `failed ${operation}` : fault);
      try {
        if (fault === 'short write') expect(result.exitCode).toBe(0);
        if (writer.target) expect(statSync(path.join(cwd, writer.target)).mode & 0o777).toBe(0o640);
        if (fault !== 'other writer') return expectNothingLost(writer, setup, wanted, result, fault);
        const after = filesIn(cwd);
        const [typed, ...rest] = after[writer.target].split(line.replace(/\d+/g, '0'));
        expect([rest.length, Object.keys(after)]).toEqual([1, Object.keys(wanted)]);
        const whole = result.exitCode === 0 ? wanted : setup.before;
        expect((typed + rest[0]).trimEnd()).toBe(whole[writer.target].trimEnd());
      } catch (error) {
        throw new Error(`${fault} at operation ${at}, ${operation}: ${result.stderr}`, { cause: error });
      }
    });
  });

  test.skipIf(process.platform === 'win32')('loses nothing when the system cuts a write short', async () => {
    const { wanted } = await cleanRun(writer);
    await fewAtOnce.map([0, 8], async (blocks) => {
      const setup = prepare(writer);
      const script = `ulimit -f ${blocks}; exec "$@"`;
      const result = await execa('sh', ['-c', script, 'sh', ...CLI, ...setup.args], { cwd: setup.cwd, reject: false });
      tally('size limit');
      expectNothingLost(writer, setup, wanted, result, 'size limit');
    });
  });

  // The command runs on a copy of its folder, in a small tmpfs that only it can see.
  // Some containers forbid that. The GitHub workflow allows it, so there it is never skipped.
  test.skipIf(!canMount && !process.env.GITHUB_ACTIONS)('loses nothing on a disk that is really full', async () => {
    const { wanted } = await cleanRun(writer);
    await fewAtOnce.map([0, 8, 16, 24], async (freeKilobytes) => {
      const setup = prepare(writer);
      const script = `mount -t tmpfs -o size=256k tmpfs "$DISK" && cp -a . "$DISK/work" && cd "$DISK/work" || exit 99
        cat /dev/zero > ../fill 2> /dev/null; truncate -s -${freeKilobytes}K ../fill
        "$@"; status=$?; find "$OLDPWD" -mindepth 1 -delete; cp -a . "$OLDPWD"; exit $status`;
      const options = { cwd: setup.cwd, env: { DISK: folderWith() }, reject: false };
      const result = await execa('unshare', ['-rm', 'sh', '-c', script, 'sh', ...CLI, ...setup.args], options);
      tally('really full disk');
      expectNothingLost(writer, setup, wanted, result, 'really full disk');
    });
  });
});

test('commands that write one chat at the same time all keep their changes', { timeout: 600_000 }, async () => {
  const writer = WRITERS.find(({ name }) => name === 'run --write');
  for (let round = 0; round < 4; round++) {
    const names = ['one', 'two', 'three'];
    const inputs = names.flatMap((name) => [
      [`${name}.md`, `Document ${name}.`],
      [`${name}.json`, [{ type: 'function', function: { name: `tool_${name}`, parameters: { type: 'object' } } }]],
    ]);
    const { cwd, args } = prepare({ ...writer, files: { ...writer.files, ...Object.fromEntries(inputs) } });
    const adding = inputs.map(([name]) => [name.endsWith('.md') ? 'documents' : 'convert', name, '--into', args[1]]);
    const results = await Promise.all([args, ...adding].map((command) => chatfile(command, { cwd })));
    results.forEach(() => tally('several writers'));
    expect(results.map(({ exitCode, stderr }) => exitCode && stderr)).toEqual(results.map(() => 0));
    const files = filesIn(cwd);
    for (const text of [ANSWER, ...names.flatMap((name) => [`Document ${name}`, `tool_${name}`])]) {
      expect(files['a.chat.json']).toContain(text);
    }
    expect(Object.keys(files)).toHaveLength(inputs.length + 1);
  }
});

test('shards that record at the same time keep every take', { timeout: 600_000 }, async () => {
  const writer = WRITERS.find(({ name }) => name === 'test --record');
  const cases = [1, 2, 3, 4, 5, 6].map((n) => ({ name: `case ${n}`, user: `Is ${n} paid?` }));
  const files = { 'a.chat.json': { endpoint: 'local', messages: [], expect: { contains: 'paid' }, cases } };
  for (let round = 0; round < 3; round++) {
    const { cwd, args } = prepare({ ...writer, files });
    await Promise.all(cases.map((_, i) => chatfile([...args, '--shard', `${i + 1}/${cases.length}`], { cwd })));
    cases.forEach(() => tally('several writers'));
    expect(JSON.parse((await chatfile(['test', 'a.chat.json', '--json'], { cwd })).stdout).passed).toBe(cases.length);
  }
});

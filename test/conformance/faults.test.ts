// Seeded runs of the command line while everything goes wrong. CHATFILE_FAULT_SEED picks other scenarios.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import pLimit from 'p-limit';
import { expect, test } from 'vitest';
import { readChatFile } from '../../src/chat/read';
import { printJson } from '../../src/json/print';
import { allEnd } from '../handlers/support';
import { tool, user } from '../support/chat';
import { chatfile, folderWith } from '../support/cli';
import { choices } from './faults/random';
import { FAULTS, startFaultyServer } from './faults/server';

const SEED = process.env.CHATFILE_FAULT_SEED ?? '1';
const SCENARIOS = 260;
const RUNS_EACH = 4;
const KEY = 'sk-fault-0123456789';
const ANSWER = 'All done: 完成了 😀.';
const KEPT = ['// mine', '"ticket": 12345678901234567890'];

// It notes each call and each process, shows any key that it was given, and then does as its argument says.
const HANDLER = `read -r call; echo "$call" >> calls; echo $$ >> pids; env >&2
case "$call" in
  *crash*) exit 3 ;;
  *hang*) sleep 60 & echo $! >> pids; wait ;;
  *flood*) exec yes ;;
esac
echo '{"ok": true}'`;

function chatText() {
  const chat = {
    endpoint: 'faulty',
    messages: [user('Do the work.')],
    tools: [tool('work', { serial: { type: 'integer' }, mood: { type: 'string' } })],
    handlers: { work: { command: ['sh', '-c', HANDLER], timeout_ms: 500 } },
    expect: { contains: 'All done', allow: ['tool_error'] },
  };
  return JSON.stringify(chat, null, 2).replace('{', `{ ${KEPT[0]}\n  ${KEPT[1]},`);
}

async function runScenario(number, tally) {
  const pick = choices(SEED, number);
  const isRecording = pick.oneIn(4);
  const cwd = folderWith({ 'a.chat.json': chatText() });
  const read = (name) => (existsSync(path.join(cwd, name)) ? readFileSync(path.join(cwd, name), 'utf8') : '');
  const typed = [];
  let requests = 0;
  let serial = 0;
  let onRequest;

  function editAsUser() {
    typed.push(`/* typed ${requests} */`);
    writeFileSync(
      path.join(cwd, 'a.chat.json'),
      read('a.chat.json').replace('"messages"', `${typed.at(-1)} "messages"`),
    );
    tally('user edit');
  }

  const server = await startFaultyServer(KEY, ({ messages }) => {
    const now = choices(SEED, number, requests++);
    if (!isRecording && now.oneIn(4)) editAsUser();
    onRequest();
    const moods = Array.from({ length: 1 + now.below(3) }, () =>
      now.among(['calm', 'calm', 'calm', 'crash', 'hang', 'flood']),
    );
    const calls = moods.map((mood) => ({
      name: 'work',
      id: `work${String(++serial).padStart(5, '0')}`,
      arguments: { serial, mood },
    }));
    const turns = messages.filter(({ role }) => role === 'assistant').length;
    const passing = Object.keys(FAULTS).filter((name) => name !== 'endless');
    const fault = now.oneIn(100) ? 'endless' : now.oneIn(isRecording ? 5 : 2) ? now.among(passing) : undefined;
    if (fault) tally(fault);
    return { reply: turns < (isRecording ? 1 : 3) ? { calls } : { text: ANSWER }, fault, cutAt: now.below };
  });
  const type = pick.among(['openai', 'mistral', 'cohere', 'anthropic']);
  const endpoint = { type, baseUrl: server.baseUrl, model: 'm', apiKeyEnv: 'FAULT_KEY', idleTimeoutMs: 700 };
  const endpoints = path.join(folderWith({ 'e.json': { faulty: endpoint } }), 'e.json');
  const command = isRecording ? ['test', 'a.chat.json', '--record'] : ['run', 'a.chat.json', '--write'];

  try {
    for (let run = 0; run < RUNS_EACH; run++) {
      const before = { messages: messagesIn(read('a.chat.json')), recording: read('a.recording.json') };
      const signal = pick.among([undefined, undefined, 'SIGKILL', 'SIGINT']);
      const [killAt, delay] = [requests + 1 + pick.below(2), pick.below(60)];
      onRequest = () => signal && requests === killAt && setTimeout(() => child.kill(signal) && tally(signal), delay);
      const child = chatfile([...command, '--json', '--trust', '--endpoints', endpoints], {
        cwd,
        env: { FAULT_KEY: KEY },
        timeout: 120_000,
      });
      const { stdout, stderr, exitCode, timedOut } = await child;
      tally('run');

      expect({ timedOut, crashed: /\n\s+at .*:\d+:\d+/.test(stderr) }, stderr).toEqual({
        timedOut: false,
        crashed: false,
      });
      if (!signal) expect([0, 1, 3], stderr).toContain(exitCode);
      const text = read('a.chat.json');
      expect(readChatFile(text).json.problems).toEqual([]);
      for (const kept of [...KEPT, ...typed]) expect(text).toContain(kept);
      const messages = messagesIn(text);
      expect(messages.filter((message) => before.messages.includes(message))).toEqual(before.messages);
      // Partial text is never written.
      expect(messages.filter((message) => message.includes('All') && !message.includes(ANSWER))).toEqual([]);
      const calls = read('calls').split('\n').filter(Boolean);
      expect(calls).toEqual([...new Set(calls)]);
      await allEnd(read('pids').split('\n').filter(Boolean).map(Number));
      expect([stdout, stderr, ...readdirSync(cwd).map(read), ...server.strayed].join()).not.toContain(KEY);
      expect(server.strayed).toEqual([]);

      // What was paid for before a fault is kept under another name, and must not become the test's take.
      const takeIn = (recording) => JSON.parse(recording || '{}').tests?.default;
      const take = takeIn(read('a.recording.json'));
      if (JSON.stringify(take) !== JSON.stringify(takeIn(before.recording))) {
        if (exitCode === 1 && !signal) expect(take.status).toBe('failed');
        expect((await chatfile(['test', 'a.chat.json'], { cwd })).exitCode).toBe(take.status === 'failed' ? 1 : 0);
        tally('recording');
      }
    }
  } catch (error) {
    throw new Error(`Scenario ${number} of seed ${SEED}, on ${type}`, { cause: error });
  } finally {
    server.close();
  }
}

/** Without `meta`, to which a later run may add. */
function messagesIn(text) {
  return readChatFile(text).chat.messages.map(({ raw }) =>
    printJson(new Map([...raw].filter(([key]) => key !== 'meta'))),
  );
}

test(
  'after any fault the file is whole, no call ran twice, no process is left and no key shows',
  { timeout: 1_800_000 },
  async () => {
    const counts = {};
    const tally = (what) => (counts[what] = (counts[what] ?? 0) + 1);
    await pLimit(6).map(Array.from({ length: SCENARIOS }).keys(), (number) => runScenario(number, tally));
    console.log(counts);
    expect(counts.run).toBeGreaterThanOrEqual(1000);
    for (const what of [...Object.keys(FAULTS), 'user edit', 'SIGKILL', 'SIGINT', 'recording'])
      expect(counts[what], what).toBeGreaterThan(0);
  },
);

// How large a recording is beside its distinct content, and how much memory making and playing it takes.
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { writeFiles } from '../test/support/files';
import { startModelServer, type ScriptedReply } from '../test/support/model-server';
import { report } from './measure';
import { peakMemory } from './peak-memory';

const TURNS = 150;
const cli = path.resolve('dist/cli/main.js');
const folder = mkdtempSync(path.join(tmpdir(), 'chatfile-bench-'));
const times = <Value>(count: number, make: (i: number) => Value): Value[] =>
  Array.from({ length: count }, (_, i) => make(i));

let seed = 1;
/** Words that never repeat as a passage, so that no text is counted as distinct and then stored once. */
function text(length: number): string {
  const word = (): string => ((seed = (seed * 48271) % 2147483647) % 36 ** 5).toString(36);
  return times(length / 6, (i) => word() + (i % 70 === 69 ? '\n' : ' '))
    .join('')
    .slice(0, length);
}

async function measure(
  what: string,
  chat: object,
  content: string[],
  model: (index: number) => ScriptedReply,
): Promise<void> {
  let count = 0;
  const server = await startModelServer(() => {
    server.requests.length = 0;
    return model(count++);
  });
  writeFiles(folder, {
    'a.chat.json': { endpoint: 'llamacpp', model: 'small', expect: { not_contains: '!' }, ...chat },
  });
  const [file, recording] = [path.join(folder, 'a.chat.json'), path.join(folder, 'a.recording.json')];
  const recordMemory = await peakMemory([cli, 'test', file, '--record', '--base-url', server.baseUrl]);
  await server.close();
  report(`${what}, recording over distinct content`, statSync(recording).size / content.join('').length, 'x', {
    atMost: 2,
  });
  report(`${what}, peak memory to record`, recordMemory, 'MB', { atMost: 300 });
  report(`${what}, peak memory to replay`, await peakMemory([cli, 'test', file]), 'MB', { atMost: 300 });
  rmSync(recording);
}

const pages = times(TURNS, () => text(50_000));
const reading = {
  max_steps: TURNS + 1,
  messages: [{ role: 'user', content: 'Read every page.' }],
  tools: [{ name: 'read', parameters: { type: 'object', properties: { page: { type: 'integer' } } } }],
  handlers: { read: { mock: pages.map((page, i) => ({ when: { page: i }, result: { text: page } })) } },
};
await measure('150 tool results of 50 KB', reading, pages, (page) =>
  page < TURNS ? { calls: [{ name: 'read', arguments: { page } }] } : 'Done.',
);

const talking = { messages: [], cases: [{ name: 'long', turns: pages.map((user) => ({ user })) }] };
await measure('150 questions of 50 KB', talking, pages, () => 'Noted.');

const documents = times(200, () => text(4000));
const [questions, answers] = [times(300, () => text(60)), times(300, () => text(120))];
const asking = {
  messages: [],
  documents: documents.map((body, i) => ({ title: `Document ${i}`, text: body })),
  cases: questions.map((user, i) => ({ name: `case ${i}`, user })),
};
await measure('300 cases over 200 documents', asking, [...documents, ...questions, ...answers], (i) => answers[i]!);

rmSync(folder, { recursive: true });

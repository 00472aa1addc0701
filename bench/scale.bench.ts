// Each command on a large chat, and on one that is ten times as large in one respect.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { assistant, call, calling, result, tool, user } from '../test/support/chat';
import { writeFiles } from '../test/support/files';
import { startModelServer } from '../test/support/model-server';
import { report } from './measure';
import { peakMemory } from './peak-memory';
import { proseMaker } from './prose';

const GROWTH = 10;
const { English, several } = proseMaker(7);
const times = <Item>(count: number, make: (i: number) => Item): Item[] =>
  Array.from({ length: count }, (_, i) => make(i));
const cite = (sentence: string, group: number, item: number): string =>
  `<co>${sentence.slice(0, 40)}</co: ${group}:[${item}]>. `;

/** A question, a call, its result and an answer that cites it. */
function exchange(i: number, name = 'look_up', content: unknown = English(), answer?: string): object[] {
  const id = String(i).padStart(9, 'c');
  return [
    user(English()),
    calling(call(id, name, { query: `item ${i}` })),
    result(id, content),
    assistant(answer ?? cite(String(content), i, 0)),
  ];
}

/** Each gives synthetic messages, tools and documents. The sizes are those of the smaller chat. */
const SHAPES: Record<string, (scale: number) => { messages: object[]; tools?: object[]; documents?: object[] }> = {
  '1,000 messages': (scale) => ({ messages: times(250 * scale, (i) => exchange(i)).flat() }),
  '100 tools': (scale) => ({
    tools: times(100 * scale, (i) => tool(`tool_${i}`, { query: { type: 'string', description: English() } })),
    messages: times(25 * scale, (i) => exchange(i, `tool_${i * 4}`)).flat(),
  }),
  '500 documents': (scale) => {
    const documents = times(500 * scale, (i) => ({ title: `Page ${i}`, text: several(5, English, '') }));
    const answer = documents.map(({ text }, i) => (i % 10 === 0 ? cite(text, 0, i) : '')).join('');
    return { documents, messages: [user(English()), assistant(answer)] };
  },
  '1,000 citations of one result': (scale) => {
    const sentences = times(1000 * scale, English);
    return { messages: exchange(0, 'look_up', sentences.join(''), sentences.map((one) => cite(one, 0, 0)).join('')) };
  },
  'a string of 1 MB': (scale) => ({ messages: exchange(0, 'look_up', several(9000 * scale, English, '\n')) }),
  // A text on one line, with a warning about each of many keys.
  'a line with 1,000 findings': (scale) => ({
    messages: times(1000 * scale, (i) => ({ ...(i % 2 ? assistant : user)(English()), [`note_${i}`]: i })),
  }),
};

const folder = mkdtempSync(path.join(tmpdir(), 'chatfile-bench-'));
const server = await startModelServer(() => ((server.requests.length = 0), 'Noted.'));
const COMMANDS = {
  check: [],
  render: ['--json', '--template', 'mistral-v13'],
  run: ['--json', '--base-url', server.baseUrl],
  citations: ['--json'],
  convert: ['--to', 'anthropic'],
};

function write(shape: string, scale: number): string {
  const { messages, ...rest } = SHAPES[shape]!(scale);
  const tools = [tool('look_up', { query: { type: 'string', description: 'What to find.' } })];
  const chat = { model: 'small', tools, ...rest, messages: [...messages, user('And now?')] };
  writeFiles(folder, { [`${scale}.chat.json`]: JSON.stringify(chat, null, shape.includes('line') ? 0 : 2) });
  return path.join(folder, `${scale}.chat.json`);
}

async function cost(args: string[]): Promise<{ ms: number; megabytes: number }> {
  const start = performance.now();
  const megabytes = await peakMemory(['dist/cli/main.js', ...args]);
  return { ms: Math.round(performance.now() - start), megabytes: Math.round(megabytes) };
}

for (const shape of Object.keys(SHAPES)) {
  const [usual, large] = [write(shape, 1), write(shape, GROWTH)];
  for (const [command, flags] of Object.entries(COMMANDS)) {
    const [a, b] = [await cost([command, usual, ...flags]), await cost([command, large, ...flags])];
    const what = `\`${command}\`, ${shape} and ten times that`;
    report(`${what}: ${a.ms} to ${b.ms} ms`, b.ms / a.ms, 'x', { atMost: GROWTH });
    report(`${what}: ${a.megabytes} to ${b.megabytes} MB`, b.megabytes / a.megabytes, 'x', { atMost: GROWTH });
  }
}

await server.close();
rmSync(folder, { recursive: true });

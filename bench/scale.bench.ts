// Each command on a large chat, and on one that is ten times as large in one respect. What the command costs on a chat
// of one message is taken off both, since start-up would hide how the rest grows.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { assistant, call, calling, result, tool, user } from '../test/support/chat';
import { writeFiles } from '../test/support/files';
import { startModelServer } from '../test/support/model-server';
import { median, report, time } from './measure';
import { peakMemory } from './peak-memory';
import { proseMaker } from './prose';

const GROWTH = 10;
/** A smaller difference from the start-up cost is noise. */
const RESOLUTION = { ms: 10, MB: 5 };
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

type Shape = (scale: number) => { messages: object[]; tools?: object[]; documents?: object[] };

/** Each gives synthetic messages, tools and documents. The sizes are those of the smaller chat. */
const SHAPES: Record<string, Shape> = {
  '3,000 messages': (scale) => ({ messages: times(750 * scale, (i) => exchange(i)).flat() }),
  '300 tools': (scale) => ({
    tools: times(300 * scale, (i) => tool(`tool_${i}`, { query: { type: 'string', description: English() } })),
    messages: times(75 * scale, (i) => exchange(i, `tool_${i * 4}`)).flat(),
  }),
  '1,500 documents': (scale) => {
    const documents = times(1500 * scale, (i) => ({ title: `Page ${i}`, text: several(5, English, '') }));
    const answer = documents.map(({ text }, i) => (i % 10 === 0 ? cite(text, 0, i) : '')).join('');
    return { documents, messages: [user(English()), assistant(answer)] };
  },
  '3,000 citations of one result': (scale) => {
    const sentences = times(3000 * scale, English);
    return { messages: exchange(0, 'look_up', sentences.join(''), sentences.map((one) => cite(one, 0, 0)).join('')) };
  },
  'a string of 3 MB': (scale) => ({ messages: exchange(0, 'look_up', several(27_000 * scale, English, '\n')) }),
  // A text on one line, with a warning about each of many keys.
  'a line with 3,000 findings': (scale) => ({
    messages: times(3000 * scale, (i) => ({ ...(i % 2 ? assistant : user)(English()), [`note_${i}`]: i })),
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

function write(name: string, { messages, ...rest }: ReturnType<Shape>, indent = 2): string {
  const tools = [tool('look_up', { query: { type: 'string', description: 'What to find.' } })];
  const chat = { model: 'small', tools, ...rest, messages: [...messages, user('And now?')] };
  writeFiles(folder, { [name]: JSON.stringify(chat, null, indent) });
  return path.join(folder, name);
}

async function cost(args: string[], base = { ms: 0, MB: 0 }): Promise<typeof base> {
  const sizes: number[] = [];
  const ms = await time(async () => sizes.push(await peakMemory(['dist/cli/main.js', ...args])), 3);
  return { ms: Math.round(ms - base.ms), MB: Math.round(median(sizes) - base.MB) };
}

const small = write('small.chat.json', { messages: [] });
const files = Object.entries(SHAPES).map(([shape, make]) => {
  const indent = shape.includes('line') ? 0 : 2;
  return { shape, sizes: [1, GROWTH].map((scale) => write(`${shape} ${scale}.chat.json`, make(scale), indent)) };
});
for (const [command, flags] of Object.entries(COMMANDS)) {
  const base = await cost([command, small, ...flags]);
  for (const { shape, sizes } of files) {
    const [a, b] = [await cost([command, sizes[0]!, ...flags], base), await cost([command, sizes[1]!, ...flags], base)];
    for (const unit of ['ms', 'MB'] as const) {
      const what = `\`${command}\`, ${shape} and ten times that: ${a[unit]} to ${b[unit]} ${unit}`;
      report(what, b[unit] / Math.max(a[unit], RESOLUTION[unit]), 'x', { atMost: GROWTH });
    }
  }
}

await server.close();
rmSync(folder, { recursive: true });

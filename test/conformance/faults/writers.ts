// Every way in which the command line writes a file, each with the files that it starts from.
import { tool, user } from '../../support/chat';

export const ANSWER = 'It is paid in full.';

const history = Array.from({ length: 120 }, (_, i) => ({
  role: i % 2 ? 'assistant' : 'user',
  content: `Precious message number ${i}, which must not be lost.`,
}));
const chat = (keys = {}) => `${JSON.stringify({ messages: [...history, user('Is it paid?')], ...keys }, null, 2)}\n`;
const asked = { 'a.chat.json': chat({ endpoint: 'local', expect: { contains: 'paid' } }) };
const records = (role, tools) =>
  `${JSON.stringify({ messages: [{ role, content: 'Hi' }, history[1]], tools })}\n`.repeat(60);
const documents = {
  files: { 'a.chat.json': chat(), 'n.md': 'Everyone gets 28 days.\n' },
  args: ['documents', 'n.md', '--into', 'a.chat.json'],
};
const fixRecords = {
  target: 'a.jsonl',
  args: ['check', '--fix', 'a.jsonl'],
  line: records('user').split(/(?<=\n)/)[0],
};

/** `line` is what another program may append to `target`. `asks` means that the command needs the model. */
export const WRITERS = Object.entries({
  'documents --into': documents,
  'documents --into a file with a hard link': { ...documents, isLinked: true },
  'convert --into': {
    files: { 'a.chat.json': chat(), 'tools.json': [tool('look', { id: { type: 'string' } })] },
    args: ['convert', 'tools.json', '--into', 'a.chat.json'],
  },
  'convert --out': {
    files: { 'a.jsonl': `${JSON.stringify({ messages: history })}\n`.repeat(2) },
    args: ['convert', 'a.jsonl', '--out', '.'],
    target: undefined,
  },
  'check --fix': {
    files: { 'a.chat.json': chat().replace('"user"', '"User"') },
    args: ['check', '--fix', 'a.chat.json'],
  },
  'check --fix on a data set that shrinks': { ...fixRecords, files: { 'a.jsonl': records('user ') } },
  'check --fix on a data set that grows': {
    ...fixRecords,
    files: { 'a.jsonl': records('user', [tool('look', { id: { type: 'str' } })]) },
  },
  'tools --write': {
    files: {
      'a.chat.json': chat({ tools: [] }),
      'app.mjs': `export const TOOLS = ${JSON.stringify([tool('look', {})])};`,
    },
    args: ['tools', 'a.chat.json', '--from', 'app.mjs#TOOLS', '--write', '--trust'],
  },
  'extract-base': {
    files: Object.fromEntries(['a', 'b'].map((name) => [`${name}.chat.json`, chat({ tools: [tool('look', {})] })])),
    args: ['extract-base', '.'],
    target: undefined,
  },
  'save-test': {
    files: { 'a.chat.json': chat({ messages: history }) },
    args: ['save-test', 'a.chat.json'],
  },
  'run --write': {
    files: { 'a.chat.json': chat({ endpoint: 'local', handlers: { look: { command: ['echo', 'Paid'] } } }) },
    args: ['run', 'a.chat.json', '--write', '--trust'],
    asks: true,
  },
  'test --record': {
    files: asked,
    args: ['test', 'a.chat.json', '--record'],
    target: undefined,
    asks: true,
  },
  'test --junit': {
    files: { ...asked, 'report.xml': '<testsuites name="earlier"/>\n' },
    args: ['test', 'a.chat.json', '--live', '--junit', 'report.xml'],
    target: undefined,
    asks: true,
  },
}).map(([name, writer]) => ({ name, target: 'a.chat.json', line: '// typed meanwhile\n', ...writer }));

// Synthetic chats, each large in one way.
import { assistant, call, calling, result, user } from '../../test/support/chat';
import { proseMaker } from '../prose';
import { PROSE } from './chat-text';

const { English, several } = proseMaker(1);
const times = <Item>(count: number, make: (n: number) => Item): Item[] =>
  Array.from({ length: count }, (_, n) => make(n));
const answering = (text: string, documents?: string[]) => ({
  documents,
  messages: [user('Go on'), assistant(text)],
});

export const LARGE_CHATS = {
  'a 1 MB answer': () => answering(`${PROSE.repeat(3)}\n\n- one\n- two\n\n`.repeat(3200)),
  'a 1 MB line': () => answering(several(13_000, English, '')),
  'a table of 10,000 rows': () =>
    answering(`|a|b|c|d|\n|-|-|-|-|\n${times(10_000, (n) => `|${n}|**x**|${n * 7}|ok|\n`).join('')}`),
  '20,000 lines of code': () =>
    answering(`\`\`\`js\n${times(20_000, (n) => `const a${n} = f("x", ${n}); // note\n`).join('')}\`\`\``),
  '1,000 citations in an answer': () => {
    const documents = times(1000, English);
    return answering(documents.map((text, n) => `See <co>${text.slice(4, 40)}</co: 0:[${n}]>.`).join(' '), documents);
  },
  '1,000 calls in a message': () => ({
    messages: [
      user('Go on'),
      calling(...times(1000, (n) => call(`c${n}`, 'order', { id: n }))),
      ...times(1000, (n) => result(`c${n}`, { id: n, note: English() })),
    ],
  }),
  '16 answers of 30 KB': () => ({
    messages: times(16, () => assistant(several(100, () => several(4, English, ''), '\n\n'))),
  }),
};

export const SUITE = {
  documents: [PROSE],
  messages: [],
  cases: times(200, (n) => ({ name: `case ${n}`, user: `Where is order ${n}?`, expect: { grounded: true } })),
  variants: times(3, (n) => ({ name: `seed ${n}`, seed: n })),
};

export const CITED_ANSWER = `It <co>left the warehouse</co: 0:[0]>.\n\n- ${PROSE}\n- ${PROSE}`;

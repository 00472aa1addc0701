import { describe, expect, test } from 'vitest';
import { readChatFile } from '../../src/chat/read';
import { hashOfSource, sourceGroups } from '../../src/citations/sources';
import { standalone } from '../../src/load/loader';
import { answerView } from '../../src/view/answer';
import { excerptAround } from '../../src/view/clip';
import { turnsOf } from '../../src/view/layout';
import { placeAtOffset, rangeOfRow } from '../../src/view/scroll';
import { sourceView } from '../../src/view/source';
import { chatSummary } from '../../src/view/summary';
import { turnView } from '../../src/view/turn';
import { assistant, call, calling, chatOf, result, user } from '../support/chat';

const documents = [
  { title: 'Tall', text: 'Emperor penguins grow to 122 cm.', origin: 'notes/birds.md#L3-L4' },
  { title: 'Home', text: 'They live only in Antarctica.', origin: 'atlas.pdf#page=7' },
  'Krill is their food.',
];
const answerTo = (content, more = {}, keys = { documents }) => {
  const chat = chatOf({ ...keys, messages: [user('?'), assistant(content, more)] });
  return answerView(chat, chat.messages[1]);
};
const marked = ({ text, marks }) => marks.map(({ start, end }) => text.slice(start, end));

describe('an answer', () => {
  test('numbers its sources in the order in which they are first cited', () => {
    const { passages, sources } = answerTo('<co>Antarctica</co: 0:[1]>, <co>122 cm</co: 0:[0,1]>');
    expect(passages[0].text).toBe('Antarctica, 122 cm');
    expect(passages[0].claims.map(({ targets }) => targets.map(({ label }) => label))).toEqual([['1'], ['2', '1']]);
    expect(sources.map(({ title, origin, pointer }) => [title, origin, pointer])).toEqual([
      ['Home', 'atlas.pdf, p. 7', '/documents/1'],
      ['Tall', 'birds.md:3-4', '/documents/0'],
    ]);
  });

  test.each([
    ['<co>122 cm</co: 0:[0]>', 'supported', [], ['Emperor penguins grow to 122 cm.']],
    ['<co>130</co: 0:[0]>', 'unmatched', ['130'], []],
    ['<co>very big</co: 0:[0]>', 'unknown', [], []],
    ['<co>122 cm</co: 5:[0]>', 'dangling', [], []],
  ])('%s is %s', (content, support, notFound, passage) => {
    const [citation] = answerTo(content).passages[0].claims;
    expect(citation).toMatchObject({ support, notFound });
    expect(marked(citation.targets[0].excerpt)).toEqual(passage);
  });

  test('says how much of it is cited, and what went unused', () => {
    const { coverage } = answerTo('<co>Krill</co: 0:[2]> maybe');
    expect(coverage).toMatchObject({ share: 0.5, unusedCount: 2, unused: [{ title: 'Tall' }, { title: 'Home' }] });
  });

  test('has no coverage where no citation was to be expected', () => {
    expect(answerTo('Hi', {}, {}).coverage).toBeUndefined();
    expect(answerTo('Hi', {}, { documents, enable_citations: false }).coverage).toBeUndefined();
    expect(answerTo('Hi').coverage.share).toBe(0);
  });

  test('follows a source that moved, and marks one that changed', () => {
    const hash = hashOfSource(sourceGroups(chatOf({ documents }))[0][1]);
    const cite = (cited) => answerTo('<co>Antarctica</co: 0:[0]>', { meta: { cited: { '0:0': cited } } });
    expect(cite(hash)).toMatchObject({
      sources: [{ title: 'Home' }],
      passages: [{ claims: [{ targets: [{ state: 'moved' }] }] }],
    });
    expect(cite('00000000').passages[0].claims[0].targets[0].state).toBe('changed');
  });

  test('an excerpt reaches a passage deep in a long source', () => {
    const text = `${'😀 filler '.repeat(5000)}the needle${' tail'.repeat(500)}`;
    const start = text.indexOf('needle');
    const excerpt = excerptAround(text, [{ start, end: start + 6 }]);
    expect(marked(excerpt)).toEqual(['needle']);
    expect(excerpt.text.length).toBeLessThan(300);
    expect(excerpt.text.isWellFormed()).toBe(true);
  });
});

describe('a chat', () => {
  const rows = Array.from({ length: 500 }, (_, n) => ({ n }));
  const meta = { usage: { input_tokens: 10, output_tokens: 2 }, time_ms: 30 };
  const text = JSON.stringify({
    messages: [
      user('?'),
      { ...calling(call('a', 'list'), call('b', 'fail')), meta },
      result('b', { error: 'No.' }),
      result('a', rows),
      assistant('<co>400</co: 0:[400]>', { meta }),
      result('nobody', 'stray'),
      calling(call('c', 'next', '{"cut')),
    ],
  });
  const file = readChatFile(text);
  const { chat } = file;
  const turns = turnsOf(chat).map((message) => turnView(chat, message));

  test('pairs each call with its result, and keeps a result that has no call', () => {
    expect(turns.map(({ role, calls }) => [role, ...calls.map(({ state }) => state)])).toEqual([
      ['user'],
      ['assistant', 'done', 'failed'],
      ['assistant'],
      ['tool'],
      ['assistant', 'pending'],
    ]);
    expect(turns[3].data).toBe('stray');
    expect(turns[4].calls[0].arguments).toBe('{"cut');
  });

  test('shows the start of a long result, and every cited item with what cites it', () => {
    const { items, itemCount } = turns[1].calls[0].result;
    expect([items.length, itemCount]).toEqual([9, 500]);
    expect(items.at(-1)).toMatchObject({ pointer: '/messages/3/content/400', citedBy: [{ row: 2, text: '400' }] });
  });

  test('adds up tokens and time', () => {
    expect(chatSummary(standalone(file))).toMatchObject({
      next: 'calls',
      cost: { inputTokens: 20, outputTokens: 4, ms: 60 },
    });
  });

  test('maps offsets to rows and back, a result to the row of its call', () => {
    expect(placeAtOffset(standalone(file), 0)).toBeUndefined();
    const offset = text.indexOf('{"n":250}');
    const { place, fraction } = placeAtOffset(standalone(file), offset);
    const { start, end } = rangeOfRow(standalone(file), place);
    expect(place).toEqual({ list: 'turns', row: 1 });
    expect(start + (end - start) * fraction).toBeCloseTo(offset);
  });

  test('maps the row of an unsaved reply to the end of the last turn', () => {
    const row = turnsOf(file.chat).length;
    const { end } = rangeOfRow(standalone(file), { list: 'turns', row: row - 1 });
    expect(rangeOfRow(standalone(file), { list: 'turns', row })).toEqual({ start: end, end });
  });

  test('keeps exact numbers', () => {
    const exact = chatOf('{"documents": [{"id": 12345678901234567890, "price": 1.50}]}');
    expect(sourceView(exact, sourceGroups(exact)[0][0]).text).toBe('id: 12345678901234567890\nprice: 1.50');
  });

  test('draws only images that the file holds', () => {
    const urls = ['data:image/png;base64,AAAA', 'https://a.example/x.png', 'data:image/svg+xml;base64,AAAA'];
    const pictures = chatOf([user(urls.map((url) => ({ type: 'image_url', image_url: { url } })))]);
    expect(turnView(pictures, pictures.messages[0]).images).toEqual([
      { data: urls[0] },
      { address: urls[1] },
      { address: urls[2] },
    ]);
  });
});

// On every endpoint, what a chat holds is either sent in the API's own form or named in a note.
import { describe, expect, test } from 'vitest';
import { PROFILES } from '../../src/profiles/profiles';
import { call, calling, tool, user } from '../support/chat';
import { requestFor } from './support';

const PIXELS = 'iVBORw0KGgoPIXELS';
const IMAGE = { type: 'image_url', image_url: { url: `data:image/png;base64,${PIXELS}` } };
const PDF = { type: 'file', file: { filename: 'a.pdf', file_data: `data:application/pdf;base64,${PIXELS}` } };
const text = (words, more = {}) => ({ type: 'text', text: words, ...more });
const withResult = (content, more = {}) => ({
  tools: [tool('a')],
  messages: [user('Q'), calling(call('call00001', 'a')), { role: 'tool', tool_call_id: 'call00001', content }],
  ...more,
});

const TARGETS = [
  ...Object.values(PROFILES).flatMap(({ name, sendsPrompt }) => (sendsPrompt ? [] : [[name, 'some-model']])),
  ['gemini-native', 'gemini-3-flash'],
  ['vertex', 'claude-haiku-4-5'],
  ['bedrock', 'us.anthropic.claude-haiku-4-5-20251001-v1:0'],
];

function stringsIn(value) {
  return typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap((one) => stringsIn(one));
}

describe.each(TARGETS)('%s, %s', (endpoint, model) => {
  const build = (file) => requestFor(endpoint, file, { model, baseUrl: 'http://127.0.0.1:1/v1' });
  /** Each string that holds the bytes, which must be a field of their own and never a part of some text. */
  const copiesIn = ({ json }) => stringsIn(json).filter((one) => one.includes(PIXELS));
  const OWN_FIELD = expect.stringMatching(new RegExp(`^(?:data:[\\w/]+;base64,)?${PIXELS}$`));

  test.each([
    ['a result', withResult([text('A map.'), IMAGE])],
    ['a result that is only an image', withResult(IMAGE)],
    ['a cited result', withResult([{ city: 'Oslo' }, IMAGE], { enable_citations: true })],
    ['a result cited inline', withResult([{ city: 'Oslo' }, IMAGE], { grounding: 'inline' })],
    ["the model's turn", { messages: [user('Draw.'), { role: 'assistant', content: [IMAGE] }, user('Describe it.')] }],
  ])('an image in %s is sent once, as an image', (_, file) => {
    expect(copiesIn(build(file))).toEqual([OWN_FIELD]);
  });

  test('a file in a result is sent as a file, or named in a note', () => {
    const request = build(withResult([text('The terms.'), PDF]));
    const isLeftOut = request.notes.some((note) => note.includes('left out'));
    expect(copiesIn(request)).toEqual(isLeftOut ? [] : [OWN_FIELD]);
  });

  test('a cache mark is sent, or named in a note', () => {
    const marked = [text('Long.', { cache_control: { type: 'ephemeral' } })];
    for (const file of [{ messages: [{ role: 'system', content: marked }, user('Q')] }, withResult(marked)]) {
      const { body, notes } = build(file);
      expect(/"cache_control"|"cachePoint"/.test(body)).toBe(!notes.join().includes('cache_control'));
    }
  });

  test.each([
    [{ type: 'web_search_20250305', name: 'web_search' }],
    [{ type: 'web_search' }],
    [{ googleSearch: {} }],
    [{ type: 'openrouter:web_search' }],
  ])('the hosted tool %j is sent as written, or named in a note', (hosted) => {
    const { body, notes } = build({ tools: [hosted], messages: [user('Q')] });
    const isLeftOut = notes.some((note) => note.includes('does not run it'));
    expect(isLeftOut ? /search/i.test(body) : !body.replaceAll(' ', '').includes(JSON.stringify(hosted))).toBe(false);
  });
});

test('a row of data that only looks like an image stays data', () => {
  const rows = [{ type: 'image', url: 'https://shop.example/a.png' }];
  expect(JSON.parse(requestFor('openai', withResult(rows)).json.messages[2].content)).toEqual(rows);
});

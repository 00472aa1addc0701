import { expect, test } from 'vitest';
import { openPrompts } from '../../src/view/prompt/prompts';
import { call, calling, result, user } from '../support/chat';
import { folderWith } from '../support/cli';
import { openChats } from '../support/editor';
import { modelFiles } from '../support/models';

function opened(files = {}) {
  const [api, folder] = [openPrompts(openChats()), folderWith(files)];
  const job = {
    scope: { folder, roots: [folder] },
    definitions: new Map(),
    uri: 'a',
    path: `${folder}/a.chat.json`,
    unsaved: new Map(),
    servers: new Map(),
  };
  const update = (chat, more) =>
    api.update({ ...job, text: typeof chat === 'string' ? chat : JSON.stringify(chat), ...more });
  const draw = async (chat, page = {}) => (await update(chat, { page })).drawing;
  return { api, update, draw };
}
const drawn = ({ patch }) => patch.rows.map((runs) => runs.map(({ kind, text }) => `${kind}:${text}`).join('|'));
const chatWith = (...texts) => ({
  template: 'mistral-v13',
  messages: texts.flatMap((text, i) => ({ role: i % 2 ? 'assistant' : 'user', content: text })),
});

test('rows end at lines and turns, and an edit sends only its own', async () => {
  const { draw } = opened();
  expect(drawn(await draw(chatWith('a\nb</s>', 'c', 'd')))).toEqual([
    'control:<s>|control:[INST]|data:a\n',
    'data:b|control-in-data:</s>|control:[/INST]',
    'data:c|control:</s>',
    'control:[INST]|data:d|control:[/INST]',
  ]);
  const edited = chatWith('a\nb</s>', 'cc', 'd');
  expect(await draw(edited, { cursor: JSON.stringify(edited).indexOf('cc') })).toMatchObject({
    patch: { at: 2, removed: 1, rows: [[{ text: 'cc' }, { text: '</s>' }]] },
    marked: [{ start: 23, end: 25 }],
  });
  expect(drawn(await draw(edited, { isFresh: true }))).toHaveLength(4);
});

test('with tokens, the rows still spell the prompt, and hold each id once', async () => {
  const { api, draw } = opened(modelFiles('m/'));
  const { patch } = await draw({ template: 'm', messages: [user('Hi, you\n')] }, { withTokens: true });
  const runs = patch.rows.flat();
  expect(runs.map(({ text }) => text).join('')).toBe(api.contents('a').text);
  expect(runs.flatMap(({ ids }) => ids ?? []).join(' ')).toBe(api.contents('a').ids.join(' '));
});

test('a click leads to the JSON, and the cursor back to the prompt', async () => {
  const { api, update } = opened();
  const text = JSON.stringify({
    template: 'mistral-v13',
    messages: [user('Q'), calling(call('1', 'f', { city: 'Oslo' })), result('1', 'R')],
  });
  await update(text);
  const prompt = api.contents('a').text;
  const source = (word, step) => text.slice(...Object.values(api.sourceAt('a', prompt.indexOf(word), step) ?? [0, 0]));
  expect([source('Oslo'), source('city'), source('[ARGS]'), source('[ARGS]', 1), source('[ARGS]', -1)]).toEqual([
    '"Oslo"',
    '"city"',
    '',
    '"city"',
    '"f"',
  ]);
  const places = (word) =>
    api.placesOf('a', text.indexOf(word)).ranges.map(({ start, end }) => prompt.slice(start, end));
  expect([places('Oslo'), places('arguments'), places('mistral')]).toEqual([['Oslo'], ['city', 'Oslo'], []]);
});

test('hints are given only for the range that is asked for', async () => {
  const { api, update } = opened();
  const text = JSON.stringify(chatWith('a', 'b', 'c'));
  await update(text);
  const offset = text.indexOf('{"role":"assistant"');
  expect(api.hints('a', { start: offset, end: offset + 5 })).toEqual([{ kind: 'message', offset, tokens: 1 }]);
});

test('a half-typed file keeps the last prompt', async () => {
  const { update, draw } = opened();
  await draw(chatWith('a'));
  expect(await update('{"messages": [', { page: {} })).toMatchObject({
    summary: { hasPrompt: true, problem: { kind: 'syntax', line: 1 } },
    drawing: { patch: { removed: 0, rows: [] } },
  });
});

test.each([
  [[user('Hi')], {}, { hasPrompt: false, problem: { kind: 'unnamed' }, count: { isEstimate: true } }],
  [
    { model: 'command-r7b', messages: [user('Hi')] },
    {},
    { template: { guessedFrom: 'command-r7b', ownModel: expect.stringContaining('r7b') } },
  ],
  [{ ...chatWith('a'), endpoint: 'mistral' }, {}, { endpoint: 'mistral', asWritten: false }],
  [{ ...chatWith('a'), endpoint: 'mistral' }, { asWritten: true }, { endpoint: 'mistral', asWritten: true }],
  [chatWith('a'), { defaultEndpoint: 'llamacpp' }, { endpoint: undefined, asWritten: true, hasServer: true }],
  [{ endpoint: 'llamacpp', messages: [user('Hi')] }, {}, { problem: { kind: 'not-loaded' } }],
  [{ chat_template: '{{ bos_token }}', messages: [user('Hi')] }, {}, { unsetTokens: ['bos_token'] }],
])('%j with %j is summed up', async (chat, job, summary) => {
  expect((await opened().update(chat, job)).summary).toMatchObject(summary);
});

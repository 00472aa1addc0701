import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { findQuote } from '../../src/citations/quote';
import { ok, problem } from '../../src/common/result';
import { applyEdits } from '../../src/json/edit';
import { createAnalysis } from '../../src/view/analysis';
import { describeButton } from '../../src/webview/answer/support';
import { assistant, call, calling, result, user } from '../support/chat';
import { folderWith } from '../support/cli';

const POLICY = { title: 'Policy', text: 'Welcome.\nRefunds take 5 days.\nShipping is free.', origin: 'p.md#L11-L13' };
const ANSWER = '/messages/1';
const answering = (answer, documents = [POLICY]) => ({ documents, messages: [user('?'), assistant(answer)] });

/** A page on a chat, as the editor drives one. */
async function open(chat, { folder = folderWith({}), judge, scheme = 'file' } = {}) {
  const file = path.join(folder, 'a.chat.json');
  const text = JSON.stringify(chat);
  const snapshot = { uri: `${scheme}://${file}`, path: file, text, scope: { folder, roots: [folder] } };
  const progress = [];
  const api = createAnalysis({
    watch() {},
    listChats: async () => [],
    // Copied, as it is on its way from the thread.
    askJudge: async (_, question) => judge(structuredClone(question)),
    judgeProgressed(_, { done, total }, verdicts) {
      progress.push(`${done}/${total}`);
      snapshot.notes = verdicts && { verdicts, retrievals: new Map() };
    },
  });
  await api.wantRows(1, { documents: [[0, 9]], turns: [[0, 9]] });
  const rows = { documents: [], turns: [] };
  const update = async () => {
    const changed = (await api.updatePage(1, snapshot)).rows ?? {};
    for (const list in changed) for (const [row, view] of changed[list]) rows[list][row] = view;
    return { ...rows.turns.at(-1), claims: rows.turns.at(-1).passages[0].claims };
  };
  const askJudge = () => api.judgeAnswer({ snapshot, pointer: ANSWER, judgeName: 'j', id: 1 });
  return { api, snapshot, folder, text, rows, progress, update, askJudge, answer: await update() };
}

const marked = ({ excerpt: { text, marks } }) => marks.map(({ start, end }) => text.slice(start, end));

describe('an answer', () => {
  const MIXED =
    'Hello! <co>Refunds take 9 days</co: 0:[0]>. Shipping is free. You pay nothing for shipping. Anything else?';

  test('has a verdict on each claim, cited or not, and a sum of them', async () => {
    const { answer } = await open(answering(MIXED));
    expect(answer.claims.map(({ isCited, support }) => [isCited, support])).toEqual([
      [true, 'unmatched'],
      [false, 'supported'],
      [false, 'unknown'],
    ]);
    expect(answer.verdicts).toMatchObject({ supported: 1, doubted: 1, unchecked: 1, forJudge: 1, citable: 1 });
  });

  test('has none in a chat with no sources', async () => {
    const { answer } = await open({ messages: [user('?'), assistant('It takes 5 days.')] });
    expect([answer.claims, answer.verdicts]).toEqual([[], undefined]);
  });

  test("shows a judge's verdict again for free, until the source changes or the recording goes", async () => {
    const judge = () => ok({ pass: true, reason: 'Free means that.', model: 'm' });
    const page = await open(answering(MIXED), { judge });
    expect(await page.askJudge()).toEqual(ok(1));
    expect(page.progress).toEqual(['0/1', '1/1']);
    const { folder } = page;
    const again = await open(answering(MIXED), { folder });
    expect(again.answer.claims[2]).toMatchObject({
      support: 'supported',
      judge: { reason: 'Free means that.', model: 'm' },
    });
    expect(again.answer.verdicts).toMatchObject({ supported: 2, forJudge: 0, citable: 2 });
    const changed = await open(answering(MIXED, [{ ...POLICY, text: `${POLICY.text} Not abroad.` }]), { folder });
    expect(changed.answer.claims[2].support).toBe('unknown');
    rmSync(path.join(folder, 'a.recording.json'));
    expect((await again.update()).claims[2].support).toBe('unknown');
  });

  test('keeps the verdicts that came before a stop, in memory if it has no file', async () => {
    const replies = [ok({ pass: false }), problem('stopped', 'Stopped.')];
    const chat = answering('You pay nothing for shipping. Refunds are quick.');
    const page = await open(chat, { judge: () => replies.shift(), scheme: 'untitled' });
    expect((await page.askJudge()).kind).toBe('stopped');
    expect((await page.update()).claims.map(({ support }) => support)).toEqual(['unsupported', 'unknown']);
    expect(existsSync(path.join(page.folder, 'a.recording.json'))).toBe(false);
  });

  test('gets citations for what is supported', async () => {
    const { api, snapshot, text } = await open(answering('Shipping is free. It is slow.'));
    const { edits, count } = await api.citationsToAdd(snapshot, ANSWER);
    expect([count, JSON.parse(applyEdits(text, edits)).messages[1].content]).toEqual([
      1,
      '<co>Shipping is free.</co: 0:[0]> It is slow.',
    ]);
  });

  test('reads out a dangling citation without an empty title', async () => {
    const [claim] = (await open(answering('<co>So</co: 4:[0]>'))).answer.claims;
    expect(describeButton(claim, claim.targets[0], '?')).toBe('Dangling: this citation points at nothing.');
  });
});

describe('a click', () => {
  const CSV = 'region,units,sales\nNorth,410,300\nSouth,95,410';
  const CHUNK = 'region: North; units: 410; sales: 300\nregion: South; units: 95; sales: 410';

  test('leads to the sentence of a paraphrase, and names its line', async () => {
    const { answer } = await open(answering('<co>A refund needs five days, and that is all</co: 0:[0]>.'));
    expect(marked(answer.claims[0].targets[0])).toEqual(['Refunds take 5 days.']);
    expect([answer.claims[0].targets[0].source.origin, answer.sources[0].origin]).toEqual(['p.md:12', 'p.md:12']);
  });

  test('marks nothing in a source that shares only small words', async () => {
    const { answer } = await open(answering('<co>Cats and dogs</co: 0:[0]>', ['Salt and pepper.']));
    expect(marked(answer.claims[0].targets[0])).toEqual([]);
  });

  test('leads to the row that the sentence means, also in the CSV file', async () => {
    const document = { title: 's.csv', text: CHUNK, origin: 's.csv#L2-L3' };
    const { answer, api } = await open(answering('South had sales of <co>410</co: 0:[0]>.', [document]));
    const [{ id, targets }] = answer.claims;
    expect([marked(targets[0]), targets[0].source.origin]).toEqual([[CHUNK.split('\n')[1]], 's.csv:3']);
    const { start, end } = findQuote(CSV, (await api.originOf(1, '0:0', id)).quote, { start: 19, end: CSV.length });
    expect(CSV.slice(start, end)).toBe('South,95,410');
  });

  test.each([
    ['lines are added above', `Refunds take 50 days.\n${'New.\n'.repeat(30)}${POLICY.text}`, 'Refunds take 5 days.'],
    ['it is HTML', '<p>Welcome.</p><p>Refunds <b>take</b>&nbsp;5\r\ndays.</p>', 'Refunds <b>take</b>&nbsp;5\r\ndays.'],
    ['the passage has been edited', 'Welcome.\nRefunds take 55 days.', undefined],
  ])('finds the same passage in the original, or none, when %s', async (_, file, passage) => {
    const { api } = await open(answering('<co>5 days</co: 0:[0]>'));
    const found = findQuote(file, (await api.originOf(1, '0:0', '1.0')).quote, { start: 0, end: 45 });
    expect(found && file.slice(found.start, found.end)).toBe(passage);
  });

  test('finds letters that the file writes as entities or escapes, and gives up quickly on a file of others', () => {
    const find = (file) => findQuote(file, { spellings: ['Café 退款需要五天'] }, { start: 0, end: 0 });
    const file = 'Caf&eacute; &#36864;\\u6b3e需要五天';
    expect(find(file)).toEqual({ start: 0, end: file.length });
    expect(find(`Café ${'&amp;'.repeat(2000)}`)).toBeUndefined();
  });

  test('takes the place with the same words before it', () => {
    const file = 'Old plan. It is free.\nNew plan. It is free.';
    expect(findQuote(file, { spellings: ['It is free.'], lead: 'New plan. ' }, { start: 0, end: 99 }).start).toBe(32);
  });

  test('on a mark leads to the pasted passage, in the page and in the file', async () => {
    const messages = [
      user('[a-1] It rains.\n[a-7] Hi. Refunds take 5 days.\n\nWell?'),
      assistant('Refunds take 5 days [a-7].'),
    ];
    const { answer, rows, api, text } = await open({ messages });
    const [{ id, mark, targets }] = answer.claims;
    const { key, place } = targets[0].source;
    expect([mark, targets[0].label, place]).toEqual([{ start: 20, end: 25 }, 'a-7', { list: 'turns', row: 0 }]);
    expect(rows.turns[0].pasted.find((one) => one.key === key)).toMatchObject({ heading: '[a-7]', citedCount: 1 });
    const { start, end } = await api.rangeOfSource(1, key, id);
    expect(text.slice(start, end)).toBe('Refunds take 5 days.');
    expect(start).toBeLessThan(text.indexOf('Well?'));
  });

  test('on a mark leads to one passage of a result', async () => {
    const found = JSON.stringify({ results: [{ text: 'It rains.' }, { text: 'It "snows" a lot.' }] });
    const messages = [user('?'), calling(call('c', 'find')), result('c', found), assistant('It snows a lot [2].')];
    const { answer, rows, api, text } = await open({ messages });
    const { key } = answer.sources[0];
    expect(rows.turns[1].calls[0].result.items.at(-1).key).toBe(key);
    const { start, end } = await api.rangeOfSource(1, key, '3.0');
    expect(text.slice(start, end).replaceAll('\\', '')).toBe('It "snows" a lot.');
  });
});

test('a new version of a chat reuses the documents that have not changed, and no others', async () => {
  const page = await open(answering('It rains. It snows.', ['It rains.', 'It snows.']));
  expect(page.answer.verdicts.supported).toBe(2);
  page.snapshot.text = page.text.replace('"It snows."', '"It never snows."');
  expect((await page.update()).claims.map(({ support }) => support)).toEqual(['supported', 'unsupported']);
});

test('chunks with one title are told apart by their text', async () => {
  const chunks = ['North: 1', 'South: 2'].map((text, i) => ({ title: 's.csv', text, origin: `s.csv#L${i + 2}` }));
  const { rows } = await open(answering('Hi', [...chunks, POLICY]));
  expect(rows.documents.map(({ title }) => title)).toEqual(['s.csv · North: 1', 's.csv · South: 2', 'Policy']);
});

test('the warning on a sum goes once the judge has cleared it', async () => {
  const chat = answering('Two refunds take <co>10 days</co: 0:[0]>.');
  const { api, snapshot, askJudge } = await open(chat, { judge: () => ok({ pass: true }) });
  const isWarned = async () => JSON.stringify((await api.check(snapshot)).markers).includes('unmatched-citation');
  expect(await isWarned()).toBe(true);
  await askJudge();
  expect(await isWarned()).toBe(false);
});

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readChatFile } from '../../src/chat/read';
import { editsToAddCitations } from '../../src/citations/add-citations';
import { checkClaim, claimsOf, evidenceFor } from '../../src/citations/claims';
import { placeInChat } from '../../src/citations/place';
import { bareText } from '../../src/citations/resolve';
import { sentencesIn } from '../../src/citations/sentences';
import { applyEdits } from '../../src/json/edit';
import { toPointer, valueAt } from '../../src/json/path';
import { roughTokens } from '../../src/judge/excerpt';
import { passagesFor } from '../../src/judge/passages';
import { assistant, call, calling, chatOf, result, user } from '../support/chat';

const lastClaims = (chat) => claimsOf(chat, chat.messages.at(-1));
const claimsIn = (answer, ...documents) =>
  lastClaims(chatOf({ documents, messages: [user('Is T7 late?'), assistant(answer)] }));

test.each([
  ['One. Two! Three?', ['One.', 'Two!', 'Three?']],
  [
    'Dr. Lee paid $5.50 on Sept. 3, e.g. by card. No. 4 is next.',
    ['Dr. Lee paid $5.50 on Sept. 3, e.g. by card.', 'No. 4 is next.'],
  ],
  ['# Title\r\n\r\n1. First\r\n- Second', ['Title', 'First', 'Second']],
  ['It is not\nrefunded. "Fine." Yes', ['It is not\nrefunded.', '"Fine."', 'Yes']],
  ['退款五天。发货呢？好', ['退款五天。', '发货呢？', '好']],
])('the sentences of %j', (text, sentences) => {
  expect(sentencesIn(text).map(({ start, end }) => text.slice(start, end))).toEqual(sentences);
});

test.each([
  ['Hello, Alice! Thanks for asking. It is late. Can I help? Let me know if so.', ['It is late.']],
  ['Sorry, refunds are closed. I hope that helps!', ['Sorry, refunds are closed.']],
  ['Great Britain left. Sure, it costs $5.', ['Great Britain left.', 'Sure, it costs $5.']],
  ['您好！订单已发货。还有问题吗？希望对您有帮助。', ['订单已发货。']],
  ['## Terms\nThese apply:\n- Run `a 1`.\n```\nb 2\n```\n---', ['Run `a 1`.']],
  ['<think>It costs 5.</think>It is late.', ['It is late.']],
  ['T7 is <co>late</co: 0:[0]>.', ['late']],
  ['T9 is <co>late</co: 0:[0]>.', ['late']],
  ['T8 is <co>late</co: 0:[0]>.', ['T8 is late.', 'late']],
  ['It is <co>late</co: 0:[0]> by 9 days.', ['It is late by 9 days.', 'late']],
])('the claims of %j', (answer, texts) => {
  expect(claimsIn(answer, 'T9 is late').map(({ text }) => text)).toEqual(texts);
});

test('an uncited sentence is checked against every earlier source, however many', () => {
  const documents = Array.from({ length: 200 }, (_, i) => `Route ${i} leaves from gate ${1000 + i}.`);
  const claims = claimsIn(
    'Route 150 leaves from gate 1150. Route 150 leaves from gate 1151. T7 is late. T8 is late.',
    ...documents,
  );
  expect(claims.map((claim) => checkClaim(claim).support)).toEqual([
    'supported',
    'unsupported',
    'unknown',
    'unmatched',
  ]);
});

describe('the first evidence', () => {
  const TEXT = 'We are "open" daily 😀.\nRefunds take 5 days.';
  const REFUNDS = 'Refunds take 5 days.';
  const part = { type: 'document', document: { data: JSON.stringify({ text: TEXT }) } };

  function placeOf(answer, content) {
    const chat = chatOf({
      messages: [user('?'), calling(call('c', 'f')), { ...result('c', ''), content }, assistant(answer)],
    });
    const { path, start, end } = placeInChat(chat, evidenceFor(lastClaims(chat).find((claim) => claim.citation))[0]);
    return [
      toPointer(path).replace('/messages/2/content', ''),
      String(valueAt(chat.root, path)).slice(start, end),
      start,
    ];
  }

  test.each([
    [TEXT, ''],
    [[{ type: 'text', text: TEXT }], '/0/text'],
    [{ hits: [{ text: 'Other.' }, { title: 'Terms', text: TEXT }] }, '/hits/1/text'],
    [JSON.stringify({ hits: [{ text: TEXT }] }), ''],
    [[part], '/0/document/data'],
    [JSON.stringify([part]), ''],
  ])('is a range of the string that holds it: %j', (content, pointer) => {
    expect(placeOf('<co>A refund is paid in 5 days</co: 0:[0]>', content).slice(0, 2)).toEqual([pointer, REFUNDS]);
  });

  test.each([
    [
      'The lamp costs <co>20</co: 0:[0]>.',
      'Webcam costs 20.\n\nDesk is sold out.\n\nLamp costs 20.',
      ['', 'Lamp costs 20.'],
    ],
    [
      'Lamps are <co>20</co: 0:[0]>.',
      'The webcam costs 20. Desks are gone. The lamp costs 20.',
      ['', 'The lamp costs 20.'],
    ],
    ['<co>410</co: 0:[0]>', 'region,units,revenue\nNorth,1,2\nSouth,95,410', ['', 'South,95,410']],
    ['T1 is <co>Paid</co: 0:[0]>.', { id: 'T1', status: 'Paid', total: 5 }, ['/status', 'Paid']],
    ['<co>5</co: 0:[0]>', { id: 'T1', total: 5, status: 'Paid' }, ['/total', '5']],
    ['<co>退款五天内完成</co: 0:[0]>', '每天营业。欢迎光临。退款需要5天。', ['', '退款需要5天。']],
  ])('of %j', (answer, content, place) => {
    expect(placeOf(answer, content).slice(0, 2)).toEqual(place);
  });
});

test.each([
  [
    'among many sentences',
    `${'Nothing to see here. '.repeat(500)}Refunds take 5 days. ${'Move along now. '.repeat(500)}`,
  ],
  [
    'in one long sentence',
    `${'nothing to see here, '.repeat(500)}refunds take 5 days, ${'move along now, '.repeat(500)}`,
  ],
  [
    'in a record',
    {
      plans: Array.from({ length: 300 }, (_, i) => ({
        name: `p${i}`,
        note: i === 250 ? 'Refunds take 5 days' : 'None',
      })),
    },
  ],
])('the judge gets the passage that matters, %s', (_, document) => {
  const [passage] = passagesFor(claimsIn('<co>A refund needs 5 days</co: 0:[0]>', document)[0], 100);
  expect(passage).toContain('efunds take 5 days');
  expect(roughTokens(passage)).toBeLessThan(110);
});

test('adding citations keeps the text, cites what is supported, and is done after one go', () => {
  const SUPPORTED = ['Refunds take 5 days.', 'It says "yes" 😀.', '退款需要5天。'];
  const piece = fc.constantFrom(
    ...SUPPORTED,
    '<co>Refunds</co: 0:[0]> are fine.',
    'No way.',
    '\n- ',
    '\n\n',
    '</co>.',
    '`x`.',
  );
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1, maxLength: 6 }), (pieces) => {
      const before = readChatFile(JSON.stringify({ documents: SUPPORTED, messages: [assistant(pieces.join(' '))] }));
      const after = readChatFile(applyEdits(before.json.text, editsToAddCitations(before, before.chat.messages[0])));
      const [message] = after.chat.messages;
      expect(bareText(after.chat, message)).toBe(bareText(before.chat, before.chat.messages[0]));
      expect(
        lastClaims(after.chat).filter((claim) => !claim.citation && checkClaim(claim).support === 'supported'),
      ).toEqual([]);
      expect(editsToAddCitations(after, message)).toEqual([]);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a mark that is added to a row of a table goes inside its last cell', () => {
  const table = '| Room | Price |\n|---|---|\n| Single | €90 |';
  const pasted = { role: 'system', content: `[1] Prices:\n${table}\n[2] We are open daily.` };
  const file = readChatFile(JSON.stringify({ messages: [pasted, user('?'), assistant(table)] }));
  expect(applyEdits(file.json.text, editsToAddCitations(file, file.chat.messages[2]))).toContain(
    '| Single | €90 [1] |',
  );
});

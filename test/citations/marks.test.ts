import { describe, expect, test } from 'vitest';
import { readChatFile } from '../../src/chat/read';
import { editsToAddCitations } from '../../src/citations/add-citations';
import { checkClaim, claimsOf } from '../../src/citations/claims';
import { passagesIn } from '../../src/citations/pasted';
import { withRenumbering } from '../../src/citations/renumber';
import { citationsOf } from '../../src/citations/resolve';
import { sourceText } from '../../src/citations/source-text';
import { supportOf } from '../../src/citations/support';
import { prepareRequest } from '../../src/endpoints/endpoint';
import { applyEdits, insertItems, removeValue } from '../../src/json/edit';
import { lint } from '../../src/lint/lint';
import { standalone } from '../../src/load/loader';
import { resolveTarget } from '../../src/profiles/target';
import { checkGrounded } from '../../src/testing/citation-checks';
import { assistant, call, calling, chatOf, result, user } from '../support/chat';

const [REFUNDS, SHIPPING] = ['Refunds take 5 days.', 'Shipping costs $4.'];
const PASTED = user(`Sources:\n[1] ${REFUNDS}\n[2] ${SHIPPING}\n\nDo refunds take 50 days?`);
const answering = (answer, documents = [REFUNDS, SHIPPING]) => ({
  documents,
  messages: [user('?'), assistant(answer)],
});
const read = (chat) =>
  citationsOf(chatOf(chat)).map(({ text, targets }) => [
    text.replace(/ +/g, ' '),
    ...targets.map(({ source }) => source && sourceText(source).text),
  ]);
const fileOf = (chat) => readChatFile(JSON.stringify(chat));

describe('a mark', () => {
  const refunds = ['Refunds take 5 days', REFUNDS];
  const shipping = ['shipping costs $4', SHIPPING];

  test.each([
    ...['[1]', '[^1]', '【1】', '【1†faq】', '[doc1]', '[Source 1]', '(see [1])', '(Source: [1])'].map((mark) => [
      `Hello. Refunds take 5 days ${mark}. Bye.`,
      [refunds],
    ]),
    ...['[1, 2]', '[1][2]', '[1], [2]', '[1-2]'].map((mark) => [
      `Refunds take 5 days${mark}.`,
      [[...refunds, SHIPPING]],
    ]),
    ['Refunds take 5 days.[1] Bye.', [refunds]],
    ['Refunds take 5 days. [1] Then shipping costs $4. [2]', [refunds, ['Then shipping costs $4', SHIPPING]]],
    ['Refunds take 5 days [1], and shipping costs $4 [2].', [refunds, shipping]],
    ['According to [2], shipping costs $4.', [shipping]],
    ['[1] Refunds take 5 days.', [refunds]],
    ['Refunds [1] take 5 days.', [refunds]],
    ['- [1] Refunds take 5 days.\n- [2] shipping costs $4', [refunds, shipping]],
    ['Refunds take 5 days.\n\nSource: [1]', [refunds]],
    ['Refunds take 5 days[^1].\n\n[^1]: The policy, page 3', [refunds]],
    ['Refunds take 5 days [1].\n\n**Sources**\n[1] policy.md\n[2] Page 3', [refunds]],
    ['| Refunds | 5 days [1] |', [['5 days', REFUNDS]]],
    [
      '退款需要5天【1】。运费4元【2】。',
      [
        ['退款需要5天', REFUNDS],
        ['运费4元', SHIPPING],
      ],
    ],
    ['Refunds take 5 days [3].', [['Refunds take 5 days', undefined]]],
    ['Refunds take 5 days [0].', [['Refunds take 5 days', undefined]]],
  ])('is read in %j', (answer, citations) => expect(read(answering(answer))).toEqual(citations));

  test.each([
    'Use `list[1]`.',
    'Run\n```\nx = a[1]\n```',
    'Read [1](https://example.com).',
    'Read [[1]](https://example.com) or [note [2]](a.md).',
    'Read [this][1].\n\n[1]: https://example.com',
    'Go to https://example.com/?a[1]=2',
    'Write \\[1\\] or \\[1].',
    '- [x] In [2024] he wrote it [sic].',
    '{"ids": [1, 2]}',
  ])('is text in %j', (answer) => expect(read(answering(answer))).toEqual([]));

  test('is text in a chat with no sources', () => {
    expect(
      read({ messages: [user('Rules:\n1. Be brief.\n2. Cite as [1] or [2].'), assistant('It is so [1].')] }),
    ).toEqual([]);
  });

  test('names a source by its own id first, and a wrong id is not taken for a number', () => {
    const withIds = (...ids) => [REFUNDS, SHIPPING].map((text, i) => ({ id: ids[i], data: { text } }));
    const sourcesOf = (answer, ...ids) => read(answering(answer, withIds(...ids))).map(([, source]) => source);
    expect(sourcesOf('So [1].', '2', '1')).toEqual([SHIPPING]);
    expect(sourcesOf('So [doc-7]. So [DOC_9]. So [doc-1]. So [2].', 'doc-7', 'doc-9')).toEqual([
      REFUNDS,
      SHIPPING,
      undefined,
      SHIPPING,
    ]);
  });

  test.each([
    ['a list', [REFUNDS, SHIPPING]],
    ['a list under a key', { results: [{ text: REFUNDS }, { text: SHIPPING }] }],
    ['the same in a string', JSON.stringify({ results: [{ text: REFUNDS }, { text: SHIPPING }] })],
    ['numbered lines', `[1] ${REFUNDS}\n\n[2] ${SHIPPING}`],
  ])("counts over the latest turn's result, given as %s", (_, content) => {
    const search = (id, found) => [user('?'), calling(call(id, 'search')), result(id, found)];
    const messages = [
      ...search('a', ['old', 'older']),
      assistant('No.'),
      ...search('b', content),
      assistant('So [2].'),
    ];
    expect(read({ messages })).toEqual([['So', SHIPPING]]);
  });

  test.each(['1. Apply\n2. Wait 10 days', `${'A long page. '.repeat(20)}\n[1] Smith 2020\n[2] Lee 2021`])(
    'names the whole of a result that only has steps or footnotes',
    (content) => {
      const messages = [user('?'), calling(call('c', 'read')), result('c', content), assistant('So [1].')];
      expect(read({ messages })).toEqual([['So', content]]);
    },
  );

  test('names the passage of its own turn', () => {
    const messages = [PASTED, assistant('So [1].'), user('[1] It rains.\n\nAnd now?'), assistant('So [1].')];
    expect(read({ messages }).map(([, source]) => source)).toEqual([REFUNDS, 'It rains.']);
  });
});

describe('pasted passages', () => {
  const found = (text) => passagesIn(text).map(({ label, start, end }) => [label, text.slice(start, end)]);

  test.each([
    `Answer from these.\n\n[1] A one.\n[2] B two.\n\nIs it 50 days?`,
    `[1] A one.\r\n\r\n[2] B two.\r\n\r\nI was told 50 days.`,
    `[1]: A one.\n[2]: B two.\nIs it 50 days?`,
    `Sources: [1] A one. [2] B two. Question: why?`,
    `【1】A one.\n【2】B two.\n问题：为什么`,
    `Source 1: A one.\nSource 2: B two.\n---\nBe brief.`,
    `### Document 1\nA one.\n\n### Document 2\nB two.\n\n### Question\nWhy?`,
    `Document [1]: A one.\nDocument [2]: B two.`,
    `Rules:\n1. Be brief.\n2. Be kind.\n\nContext:\n1. A one.\n2. B two.\n\nWhy?`,
    `<context>\n[1] A one.\n[2] B two.\n</context>\nWhy?`,
    `Use the <source> elements.\n<source id="1">A one.</source><source id='2'>\nB two.\n</source>`,
    `<documents><document index="1"><source>a.md</source><document_content>A one.</document_content></document>` +
      `<document index="2"><document_content>B two.</document_content></document></documents>`,
  ])('are found in %j', (text) =>
    expect(found(text)).toEqual([
      ['1', 'A one.'],
      ['2', 'B two.'],
    ]),
  );

  test('keep their ids, their paragraphs and their own footnotes', () => {
    expect(found('[doc-7] A. [2] More.\n\nAnd more.\n[doc-9] B.\n\nC.\n\nWhy?')).toEqual([
      ['doc-7', 'A. [2] More.\n\nAnd more.'],
      ['doc-9', 'B.\n\nC.'],
    ]);
  });

  test.each([
    'Cite like this: [1] or [2].',
    'Steps:\n1. Apply\n2. Wait',
    '[Note] Be brief.',
    'Always cite your sources.\n1. Be brief.\n2. Use the tools.',
    'About the document:\n1. Do refunds take 50 days?\n2. And why?',
    '<example id="1">Hi</example>',
  ])('are not found in %j', (text) => expect(found(text)).toEqual([]));
});

describe("an answer in the app's own format", () => {
  const chatWith = (answer) => ({ messages: [PASTED, assistant(answer)] });

  test.each([
    ['Refunds take 5 days [1]. Shipping costs $4.[2]', ['supported', 'supported'], true],
    ['Refunds take 50 days [1]', ['unmatched'], false],
    ['Refunds take 5 days [2]', ['unmatched'], false],
    ['Refunds take 5 days [3]', ['dangling'], false],
  ])('is checked: %s', async (answer, supports, isGrounded) => {
    const chat = chatOf(chatWith(answer));
    expect(citationsOf(chat).map(supportOf)).toEqual(supports);
    expect(
      (await checkGrounded(true, { chat }, { judge: async () => ({ ok: true, value: { pass: false } }) })).length === 0,
    ).toBe(isGrounded);
  });

  test('has its uncited sentences checked against the passages, whose labels are no figures', () => {
    const chat = chatOf(chatWith('Refunds take 5 days. Returns take 2 weeks.'));
    expect(claimsOf(chat, chat.messages[1]).map((claim) => checkClaim(claim).support)).toEqual([
      'supported',
      'unmatched',
    ]);
  });

  test('gets findings on its words and marks, also beside tags and broken ones', async () => {
    const file = fileOf(answering('<co>Shipping</co: 0:[1]>. <co>So</co>. Refunds take 50 days [1]. It is free [7].'));
    const findings = await lint(standalone(file), {});
    expect(findings.map(({ rule, start, end }) => [rule, file.json.text.slice(start, end)])).toEqual([
      ['malformed-citation', '</co>'],
      ['unmatched-citation', 'Refunds take 50 days'],
      ['dangling-citation', '[7]'],
    ]);
  });

  test('is sent as it is written', async () => {
    const written = {
      endpoint: 'llamacpp',
      model: 'gpt-4.1',
      messages: [PASTED, assistant('Five days [1].'), user('Sure?')],
    };
    const chat = chatOf(written);
    const request = await prepareRequest(chat, resolveTarget(chat, {}).value);
    expect(JSON.parse(request.value.body).messages).toEqual(written.messages);
  });

  test('gets marks from Add Citations', () => {
    const file = fileOf(chatWith('Shipping costs $4. Refunds are fun.'));
    const after = JSON.parse(applyEdits(file.json.text, editsToAddCitations(file, file.chat.messages[1])));
    expect(after.messages[1]).toEqual(assistant('Shipping costs $4. [2] Refunds are fun.'));
  });

  test('keeps its marks, and what they name, when documents come and go', () => {
    const edited = (file, edits) => readChatFile(applyEdits(file.json.text, withRenumbering(file, edits)));
    const answer = 'Refunds take 5 days [1]. Shipping costs $4 [2].';
    const start = fileOf(answering(answer));
    const appended = edited(start, insertItems(start.json, ['documents'], ['New.']));
    expect(JSON.parse(appended.json.text).messages[1]).toEqual(assistant(answer));
    const removed = edited(appended, removeValue(appended.json, ['documents', 0]));
    expect(removed.chat.messages[1].content).toBe(answer);
    expect(citationsOf(removed.chat).map(supportOf)).toEqual(['dangling', 'supported']);
  });
});

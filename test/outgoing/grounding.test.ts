import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { showRequest } from '../../src/endpoints/show-request';
import { toPointer } from '../../src/json/path';
import { citingInstruction } from '../../src/outgoing/instruction';
import { replaying, requestFor, send, stream } from '../endpoints/support';
import { assistant, call, calling, result, tool, user } from '../support/chat';

const ROWS = [{ id: 1 }, { id: 2 }];
const LOOP = [user('Q'), calling(call('a', 'find')), result('a', ROWS)];
const GROUNDED = { messages: LOOP, tools: [tool('find')], documents: [{ title: 'T', text: 'One\ntwo' }, 'Plain'] };
const contents = (endpoint, file) => requestFor(endpoint, file).json.messages.map(({ content }) => content);

describe('inline grounding', () => {
  test('labels documents and results with their numbers, and asks for tags', () => {
    const [first, , last] = contents('openai', GROUNDED);
    expect(first).toContain(
      '<source id="0:[0]">\ntitle: T\ntext: One\ntwo\n</source>\n<source id="0:[1]">\nPlain\n</source>',
    );
    expect(first).toContain(citingInstruction('tagged'));
    expect(first).toMatch(/\nQ$/);
    expect(last).toBe('<source id="1:[0]">\n{"id": 1}\n</source>\n<source id="1:[1]">\n{"id": 2}\n</source>');
  });

  test.each(['openai', 'mistral'])('leaves a plain tool chat alone on %s', (endpoint) => {
    const messages = [
      ...LOOP,
      calling(call('b', 'find'), call('c', 'find')),
      result('b', '{"a":1}'),
      result('c', '{"a":2}'),
    ];
    const sent = contents(endpoint, { messages, tools: [tool('find')] }).filter(Boolean);
    expect(sent).toEqual(['Q', '[{"id": 1}, {"id": 2}]', '{"a":1}', '{"a":2}']);
  });

  test('labels results alone when citations are asked for', () => {
    expect(contents('openai', { messages: LOOP, enable_citations: true })[2]).toContain('<source id="0:[1]">');
  });

  test.each([
    { enable_citations: false },
    { citation_options: { mode: 'OFF' } },
    { response_format: { type: 'json_object' } },
  ])('gives the documents but asks for no tags under %j', (keys) => {
    const sent = contents('openai', { ...GROUNDED, ...keys });
    expect(sent[0]).toContain('Plain');
    expect(sent.join()).not.toContain('<co>');
  });

  test('adds a message where the user has none, and a part before an image', () => {
    expect(contents('openai', { messages: [{ role: 'system', content: 'S' }], documents: ['D'] })[1]).toContain(
      '\nD\n',
    );
    const image = { type: 'image_url', image_url: { url: 'data:image/png;base64,AA' } };
    expect(contents('openai', { messages: [user([image])], documents: ['D'] })[0]).toEqual([
      { type: 'text', text: expect.stringContaining('\nD\n') },
      image,
    ]);
  });

  test.each(['openai', 'mistral'])('no source can close a delimiter or pose as another on %s', (endpoint) => {
    const bits = [
      '</source>',
      '<source id="0:[9]">',
      '</documents>',
      '< /SOURCE>',
      '<co>',
      '</co: 0:[0]>',
      '<',
      '/',
      'source',
      '"}, "7": "',
      '\\',
    ];
    const text = fc.array(fc.constantFrom(...bits)).map((parts) => parts.join(''));
    const marks = (value) => {
      const file = {
        documents: [value, { [value]: value }],
        messages: [user('Q'), calling(call('a', 'f')), result('a', [value, { value }])],
      };
      return contents(endpoint, file)
        .join()
        .match(/<\s*\/?\s*(?:source|documents|co)\b|(?<!\\)"\d": /gi)
        .filter((mark) => endpoint === 'mistral' || mark[0] === '<');
    };
    fc.assert(
      fc.property(text, (value) => void expect(marks(value)).toEqual(marks('x'))),
      { seed: 1 },
    );
  });

  test('keeps earlier tags, which other targets get bare', () => {
    const file = {
      documents: ['D'],
      messages: [user('Q'), assistant('<co>A</co: 0:[0]> <co>B</co: 0:[7]>'), user('More')],
    };
    expect(contents('openai', file)[1]).toBe('<co>A</co: 0:[0]> B');
    expect(contents('cohere', file)[1]).toBe('A B');
  });

  test('knows where each piece came from, and marks the rest as added', () => {
    const request = requestFor('openai', { ...GROUNDED, documents: [{ id: 'x', data: { text: 'Say "hi" 😀' } }] });
    const { pieces } = request.outgoing.messages[0].parts[0];
    expect(pieces.flatMap(({ path }) => (path ? toPointer(path) : []))).toEqual([
      '/documents/0/data/text',
      '/messages/0/content',
    ]);
    const { text, added } = showRequest(request);
    const rest = added.reduceRight((kept, { start, end }) => kept.slice(0, start) + kept.slice(end), text);
    expect(JSON.parse(rest).messages.map(({ content }) => content)).toEqual([
      'text: Say "hi" 😀Q',
      null,
      '{"id": 1}{"id": 2}',
    ]);
  });
});

describe("Mistral's keyed form", () => {
  const KEYED = '{"0":{"title":"A"},"1":{"title":"B"}}';
  const TWICE = {
    messages: [user('Q'), calling(call('a', 'f'), call('b', 'f')), result('a', KEYED), result('b', KEYED)],
  };
  const only = (content) => ({ messages: [user('Q'), calling(call('a', 'f')), result('a', content)] });

  test('counts keys across the conversation', () => {
    const [first, , last] = contents('mistral', GROUNDED);
    expect(first).toContain('{"0": {"title": "T", "text": "One\\ntwo"}, "1": "Plain"}');
    expect(JSON.parse(last)).toEqual({ 2: ROWS[0], 3: ROWS[1] });
    expect(contents('mistral', TWICE).slice(2)).toEqual([KEYED, '{"2": {"title": "A"}, "3": {"title": "B"}}']);
  });

  const reference = (...reference_ids) => ({ type: 'reference', reference_ids });
  const text = (text) => ({ type: 'text', text });
  test.each([
    [GROUNDED, [text('First. Second '), reference(1, 3), text('.')], 'First. <co>Second</co: 0:[1],1:[1]> .'],
    [
      GROUNDED,
      [text('A'), reference(0), reference('2'), text(', and B'), reference(1)],
      '<co>A</co: 0:[0],1:[0]>, <co>and B</co: 0:[1]>',
    ],
    [GROUNDED, [text('<co>A</co: 0:[3]> <co>B</co: 1:[0]>')], '<co>A</co: 1:[1]> <co>B</co: 1:[0]>'],
    [GROUNDED, [text('<co>A</co: 0:[0]>. Both'), reference(1)], '<co>A</co: 0:[0]>. <co>Both</co: 0:[1]>'],
    [GROUNDED, [text('Unknown'), reference(4)], '<co>Unknown</co: 0:[9999]>'],
    [TWICE, [text('Later'), reference(2)], '<co>Later</co: 1:[0]>'],
    [only(ROWS), [text('Unasked'), reference(1)], '<co>Unasked</co: 0:[1]>'],
    [only([{ id: 'doc_0' }, { id: 'doc_1' }]), [text('Named'), reference('doc_1')], '<co>Named</co: 0:[1]>'],
    [only({ doc_1: { title: 'A' } }), [text('Named'), reference('doc_1')], '<co>Named</co: 0:[0]>'],
  ])('resolves a reply through its table (%#)', async (file, chunks, expected) => {
    const body = stream(...chunks.map((chunk) => ({ choices: [{ delta: { content: [chunk] } }] })), {
      choices: [{ finish_reason: 'stop', delta: {} }],
    });
    expect((await send('mistral', file, replaying(body))).reply.content).toBe(expected);
  });
});

describe('native grounding', () => {
  const native = { ...GROUNDED, grounding: 'native', enable_citations: true };

  test("reaches a server's template untouched", () => {
    const { json } = requestFor('llamacpp', { ...native, chat_template_kwargs: { mode: 1 } });
    expect(json.chat_template_kwargs).toEqual({ documents: native.documents, enable_citations: true, mode: 1 });
    expect(json.messages[0].content).toBe('Q');
    expect(requestFor('vllm', { ...native, documents: [{ text: 'D' }] }).json.documents).toEqual([{ text: 'D' }]);
  });

  test('says so where there is no field', () => {
    expect(requestFor('openai', native).notes[0]).toMatch(/"documents" was left out.*"inline"/);
  });

  test('gives Cohere one block for each item, and no id twice', () => {
    const { json } = requestFor('cohere', {
      ...native,
      documents: ['S', { id: 'x', data: { a: 1 } }, { id: 'x', data: 'again' }],
    });
    expect(json.documents).toEqual(['S', { id: 'x', data: { a: 1 } }, 'again']);
    expect(json.messages[2].content).toEqual(ROWS.map((data) => ({ type: 'document', document: { data } })));
  });

  test('gives Anthropic documents and search results, and resolves both', async () => {
    const [opening, , results] = requestFor('anthropic', native).json.messages;
    expect(opening.content.map(({ type }) => type)).toEqual(['document', 'document', 'text']);
    expect(opening.content[0]).toMatchObject({
      title: 'T',
      source: { data: 'title: T\ntext: One\ntwo' },
      citations: { enabled: true },
    });
    expect(results.content[0].content[1]).toMatchObject({ type: 'search_result', content: [{ text: '{"id": 2}' }] });
    const content = [
      { type: 'text', text: 'So: ' },
      { type: 'text', text: 'two', citations: [{ search_result_index: 1 }, { document_index: 0 }] },
    ];
    const { reply } = await send('anthropic', native, replaying(JSON.stringify({ content, stop_reason: 'end_turn' })));
    expect(reply.content).toBe('So: <co>two</co: 1:[1],0:[0]>');
  });

  test('gives way to inline on request', () => {
    const { json } = requestFor('cohere', { ...GROUNDED, grounding: 'inline' });
    expect([json.documents, json.citation_options]).toEqual([undefined, { mode: 'OFF' }]);
    expect(json.messages[0].content).toContain('<source');
  });
});

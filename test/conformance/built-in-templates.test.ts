import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { BUILT_IN_NAMES } from '../../src/prompt/built-in/names';
import { pythonWith } from '../support/cache';
import { sharedData } from '../support/cli';
import { renderRecords } from './render-records';

const read = (...steps) => readFileSync(path.join(sharedData, 'prompts', ...steps), 'utf8');

describe('the Mistral templates', () => {
  const formats = BUILT_IN_NAMES.filter((name) => name.startsWith('mistral'));
  const samples = readdirSync(path.join(sharedData, 'prompts', 'mistral'));
  const chats = [...samples.map((name) => read('mistral', name, 'sample.json')), ...randomRequests(600)];
  let expected;
  beforeAll(async () => {
    const python = await pythonWith('mistral-common[sentencepiece]==1.11.7');
    const input = JSON.stringify({ formats, chats });
    expected = JSON.parse((await execa(python, ['test/conformance/mistral_oracle.py'], { input })).stdout);
  });

  test.each(formats)('%s gives what mistral-common gives', async (format) => {
    const ours = await renderRecords(chats, '--template', format);
    const encoded = chats.flatMap((chat, i) =>
      expected[format][i].error ? [] : [[chat, ours[i], expected[format][i]]],
    );
    for (const [chat, { prompt, error }, { text }] of encoded) expect(prompt ?? error, chat).toBe(text);
    expect(encoded.length).toBeGreaterThan(200);
    console.log(`${format}: ${encoded.length} of ${encoded.length} chats that mistral-common encodes are exact.`);
  });

  test("mistral-v3 gives mistral-common's own golden prompts", async () => {
    const ours = await renderRecords(chats.slice(0, samples.length), '--template', 'mistral-v3');
    const golden = samples.map((name) =>
      read('mistral', name, 'text_v3.txt').replaceAll('▁', ' ').replaceAll('<0x0A>', '\n'),
    );
    expect(ours.map(({ prompt }) => prompt)).toEqual(golden);
  });
});

describe('command-a', () => {
  const END = '<|END_OF_TURN_TOKEN|>';
  const afterFirstTurn = (prompt) => prompt.slice(prompt.indexOf(END) + END.length);
  const usersTools = (prompt) =>
    /```json\n([^]*?)```/.exec(prompt)[1].replace(/^.*"direct-injected-document".*\n/m, '');
  const render = async (chat) => (await renderRecords([chat], '--template', 'command-a'))[0].prompt;

  const seeds = ['1-rag', '2-rag-citations', '3-tools', '4-tool-result', '5-tool-result-citations'].map(
    (name) => `seed-${name}`,
  );
  const edges = ['edge-docs-second-turn.rag', 'edge-multi-turn-out-of-order.tool'];
  test.each([...seeds, ...edges])("equals the vendor's %s after the first turn, and in its tools", async (name) => {
    const [ours, theirs] = [await render(read('command-a', `${name}.input.json`)), read('command-a', `${name}.txt`)];
    expect(afterFirstTurn(ours)).toBe(afterFirstTurn(theirs));
    expect(usersTools(ours)).toBe(usersTools(theirs));
  });

  test.each(['on', 'off'])(
    "numbers documents, calls and lists as Cohere's renderer does, citations %s",
    async (mode) => {
      const folder = ['command-a', 'melody', `one_hop_with_tools_and_documents_citation_quality_${mode}`];
      const { messages, documents, available_tools: tools } = JSON.parse(read(...folder, 'input.json'));
      const [question, { content, tool_calls: calls }, result] = messages;
      const chat = {
        tools,
        documents,
        messages: [
          { role: 'user', content: question.content },
          {
            role: 'assistant',
            content,
            tool_calls: calls.map(({ id, name, parameters }) => ({ id, name, arguments: parameters })),
          },
          { role: 'tool', tool_call_id: result.tool_call_id, content: result.content.map((part) => part.document) },
        ],
      };
      const [ours, theirs] = [await render(JSON.stringify(chat)), read(...folder, 'output.txt')];
      expect(afterFirstTurn(ours)).toBe(afterFirstTurn(theirs));
      expect(usersTools(ours)).toBe(usersTools(theirs));
    },
  );
});

/** Synthetic requests in Mistral's spelling, with runs of one role, results out of order, and awkward text. */
function randomRequests(count) {
  const is = fc.constantFrom;
  const text = fc
    .array(is('word', ' ', '  ', '\n', '"', '\\', '你好', '😀', 'é', '{', '1.50', '[INST]'), { maxLength: 5 })
    .map((all) => all.join(''));
  const json = is(
    '{"a":1.50,"2":1e3,"1":[null,true]}',
    '{"city": "Zürich"}',
    '[1, 2]',
    '12345678901234567890',
    '"quoted"',
    '',
    '{"broken',
    'plain',
  );
  const part = fc.record({ type: is('text'), text });
  const thought = fc.record({
    type: is('thinking'),
    thinking: text.map((words) => `So ${words}`),
    closed: fc.boolean(),
  });
  const content = fc.oneof({ arbitrary: text, weight: 3 }, fc.array(part, { minLength: 1, maxLength: 3 }));
  const answer = fc.oneof(
    { arbitrary: content, weight: 8 },
    fc.array(fc.oneof(part, thought), { minLength: 1, maxLength: 3 }),
  );
  const say = (role, what) => what.map((each) => [{ role, content: each }]);
  const call = fc.tuple(
    fc.stringMatching(/^[a-z0-9]{9}$/),
    is('f', 'get_time'),
    fc.oneof(json, is({ b: [1], a: 'x' })),
    fc.oneof(json, content),
  );
  const exchange = fc
    .tuple(
      fc.uniqueArray(call, { minLength: 1, maxLength: 3, selector: ([id]) => id }),
      fc.option(text, { freq: 2 }),
      fc.boolean(),
    )
    .map(([calls, words, isReversed]) => [
      {
        role: 'assistant',
        content: words,
        tool_calls: calls.map(([id, name, args]) => ({ id, function: { name, arguments: args } })),
      },
      ...(isReversed ? calls.toReversed() : calls).map(([id, name, , result]) => ({
        role: 'tool',
        tool_call_id: id,
        name,
        content: result,
      })),
    ]);
  const turns = fc.array(
    fc.oneof(say('system', content), say('user', content), say('user', text), say('assistant', answer), exchange),
    { minLength: 1, maxLength: 6 },
  );
  const prefix = is([], [], [{ role: 'assistant', content: 'It is ', prefix: true }]);
  const definition = fc.record(
    {
      parameters: is({ type: 'object', properties: { x: { type: 'number' } } }),
      strict: fc.boolean(),
      description: text,
      name: is('f'),
    },
    { requiredKeys: ['name', 'parameters'] },
  );
  const request = fc.record(
    {
      messages: fc.tuple(turns, prefix).map((all) => all.flat(2)),
      tools: fc.array(fc.record({ function: definition, type: is('function') }), { maxLength: 2 }),
      reasoning_effort: is('none', 'high'),
    },
    { requiredKeys: ['messages'] },
  );
  return fc.sample(request, { seed: 5, numRuns: count }).map((each) => JSON.stringify(each));
}

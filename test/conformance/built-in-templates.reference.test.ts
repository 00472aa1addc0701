import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { sharedData } from '../support/cli';
import { testAgainstMistralCommon } from './mistral-agreement';
import { renderRecords } from './render-records';

const read = (...steps) => readFileSync(path.join(sharedData, 'prompts', ...steps), 'utf8');

describe('the Mistral templates', () => {
  const samples = readdirSync(path.join(sharedData, 'prompts', 'mistral'));
  const chats = samples.map((name) => read('mistral', name, 'sample.json'));
  testAgainstMistralCommon(chats, 1);

  test("mistral-v3 gives mistral-common's own golden prompts", async () => {
    const ours = await renderRecords(chats, '--template', 'mistral-v3');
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

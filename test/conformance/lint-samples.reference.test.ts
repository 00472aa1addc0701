import { readFileSync } from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv';
import Ajv2020 from 'ajv/dist/2020.js';
import { globbySync } from 'globby';
import { describe, expect, test } from 'vitest';
import { user } from '../support/chat';
import { chatfile, folderWith, sharedData } from '../support/cli';

const read = (name) => readFileSync(path.join(sharedData, name), 'utf8');

async function check(cwd, ...flags) {
  const { stdout, stderr, exitCode } = await chatfile(['check', '.', '--json', ...flags], { cwd });
  expect(exitCode, stderr).toBeLessThan(2);
  return JSON.parse(stdout).filter(({ severity }) => severity === 'error' || severity === 'warning');
}

const withAndWithout = (endpoint) => [[[]], [['--endpoint', endpoint]]];

describe('requests that a provider accepted', () => {
  test.each(withAndWithout('cohere'))("Cohere's recorded traffic %j", async (flags) => {
    const requests = globbySync('wire/cohere/*/*.json', { cwd: sharedData }).flatMap((name) =>
      JSON.parse(read(name))
        .interactions.filter(({ status }) => status === 200)
        .map(({ request }, i) => [`${path.basename(name, '.json')}.${i}.chat.json`, request]),
    );
    expect(requests.length).toBeGreaterThan(50);
    const found = await check(folderWith(Object.fromEntries(requests)), ...flags);
    const kinds = new Set(
      found.map(({ file, rule, pointer }) => `${file.split('.')[0]} ${rule} ${pointer.split('/').at(-1)}`),
    );
    expect([...kinds].sort()).toEqual([
      'test_invoke_multiple_tools invalid-schema description',
      'test_invoke_multiple_tools type-name type',
      'test_streaming_tool_call type-name type',
    ]);
  });

  test.each([
    ['openai-request-tools.json', 'openai', []],
    ['openai-finetune-drone.jsonl', 'openai', []],
    ['cohere-v2-tool.request.json', 'cohere', []],
    ['cohere-v2-documents.request.json', 'cohere', []],
    ['mistral-finetune-tools.jsonl', 'mistral', []],
    // It does use one id for two calls.
    ['mistral-get_weather_full.json', 'mistral', ['warning repeated-call-id']],
  ])('%s', async (name, endpoint, expected) => {
    const folder = folderWith({ [name.replace(/\.json$/, '.chat.json')]: read(`samples/${name}`) });
    for (const [flags] of withAndWithout(endpoint)) {
      expect((await check(folder, ...flags)).map(({ severity, rule }) => `${severity} ${rule}`)).toEqual(expected);
    }
  });
});

describe('real tools, each in a chat of its own', () => {
  function chatsOf(name) {
    const chats = read(`samples/${name}`)
      .trim()
      .split('\n')
      .map((line, i) => {
        const { name, description, inputSchema, parameters = inputSchema } = JSON.parse(line);
        return [
          `${i}.chat.json`,
          { messages: [user('Hello')], tools: [{ type: 'function', function: { name, description, parameters } }] },
        ];
      });
    return { folder: folderWith(Object.fromEntries(chats)), names: chats.map(([file]) => file) };
  }

  test.each(['tools-mcp-github.jsonl', 'tools-glaive-zh.jsonl'])('%s raises no alarm', async (name) => {
    const { folder, names } = chatsOf(name);
    expect(names.length).toBeGreaterThan(100);
    for (const flags of [[], ['--endpoint', 'openai'], ['--endpoint', 'mistral'], ['--endpoint', 'anthropic']]) {
      expect(await check(folder, ...flags)).toEqual([]);
    }
  });

  test('every BFCL tool is flagged, and is valid JSON Schema after --fix', async () => {
    const { folder, names } = chatsOf('tools-bfcl.jsonl');
    const before = await check(folder);
    expect(new Set(before.filter(({ severity }) => severity === 'error').map(({ file }) => file)).size).toBe(550);
    const left = await check(folder, '--fix');
    expect(left).toEqual(await check(folder));
    expect(new Set(left.map(({ rule }) => rule))).toEqual(new Set(['invalid-tool-name', 'default-mismatch']));
    const dotted = (found) => found.filter(({ rule }) => rule === 'invalid-tool-name').length;
    expect(dotted(left)).toBe(dotted(before));
    const drafts = [new Ajv(), new Ajv2020()];
    for (const name of names) {
      const { parameters } = JSON.parse(readFileSync(path.join(folder, name), 'utf8')).tools[0].function;
      for (const ajv of drafts) expect(ajv.validateSchema(parameters), name).toBe(true);
    }
  });
});

// `chatfile check` on real requests, as other projects recorded them with the provider's answer.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readChatFile } from '../../src/chat/read';
import { importValue } from '../../src/convert/in/value';
import { applyEdits } from '../../src/json/edit';
import { parseDocument, parseValue } from '../../src/json/parse';
import { printJson } from '../../src/json/print';
import { lint } from '../../src/lint/lint';
import { standalone } from '../../src/load/loader';
import { sharedData } from '../support/cli';

const ROWS = gunzipSync(readFileSync(path.join(sharedData, 'traffic/dev.jsonl.gz')))
  .toString()
  .split('\n')
  .filter(Boolean)
  .map((line) => JSON.parse(line));
const ACCEPTED = ROWS.filter(({ status }) => status === 200);
const FORESEEABLE = ROWS.filter(({ fault }) => fault === 'request');

const BUILT_IN = ['openai', 'mistral', 'cohere', 'anthropic', 'openrouter', 'ollama', 'llamacpp'];
const endpointOf = ({ vendor }) => (vendor === 'google' ? 'gemini' : BUILT_IN.find((name) => name === vendor));

/** What a provider said, and what a finding must say to be about that. The pairs are model-labelled. */
const CAUSES = [
  [/input_schema: Input does not match/, /A schema must be an object/],
  [/property 'properties' is not supported/, /allows any value/],
  [/input_schema\.type: Field required/, /Add "type": "object"|at the top of a tool's parameters/],
  [/Circular reference/, /recursive schema/],
  [/unknown variant `(?:image_url|file)`/, /takes only text/],
  [/Thinking mode does not support this tool_choice/, /cannot force a call while it thinks/],
  [/temperature/i, /"temperature" (?:only|must)/],
  [/Failed to load image/, /is not base64/],
  [/Logprobs are not enabled/, /does not take "logprobs"/],
  [/No tool output found/, /finds no output|has no result/],
  [/s3Uri|source\.type: Field required|extraneous key \[toolResult\]/, /read from S3/],
  [/Web search options/, /does not take "web_search_options"/],
];

const textOf = (row) => JSON.stringify(row.request, null, 2);
const check = (text, endpoint) => lint(standalone(readChatFile(text), path.resolve('x.chat.json')), { endpoint });

function namesCause({ response }, diagnostics) {
  const cause = CAUSES.find(([said]) => said.test(response))?.[1];
  return diagnostics.some(({ severity, message }) => /error|warning/.test(severity) && cause?.test(message));
}

async function idsWhere(rows, holds) {
  const ids = [];
  for (const row of rows) if (await holds(row)) ids.push(row.id);
  return ids;
}

for (const [how, endpointFor] of Object.entries({
  'with its endpoint named': endpointOf,
  'as it is pasted': () => undefined,
})) {
  const findings = (row) => check(textOf(row), endpointFor(row));

  test(`every request is checked ${how}`, async () => {
    const isSkipped = async (row) => (await findings(row)).some(({ rule }) => rule === 'foreign-file');
    expect(await idsWhere(ROWS, isSkipped)).toEqual([]);
  });

  test(`at most 1% of accepted requests get an error ${how}`, async () => {
    const faulted = await idsWhere(ACCEPTED, async (row) =>
      (await findings(row)).some((one) => one.severity === 'error'),
    );
    expect(faulted.length, faulted.join('\n')).toBeLessThanOrEqual(ACCEPTED.length * 0.01);
  });

  test(`at least 80% of foreseeable refusals are flagged with their cause ${how}`, async () => {
    const missed = await idsWhere(FORESEEABLE, async (row) => !namesCause(row, await findings(row)));
    console.log(`${FORESEEABLE.length - missed.length} of ${FORESEEABLE.length} refusals foreseen ${how}`);
    expect(missed.length, missed.join('\n')).toBeLessThanOrEqual(FORESEEABLE.length * 0.2);
  });
}

test('the chat that is imported from a refused request shows the cause too, unless importing mended it', async () => {
  const missed = await idsWhere(FORESEEABLE, async (row) => {
    const chat = printJson(importValue(parseValue(textOf(row)), row.path).root);
    return !namesCause(row, await check(chat, endpointOf(row)));
  });
  // A chat has a turn's text before its calls, which is the order that this request lacked.
  expect(missed).toEqual(
    FORESEEABLE.filter(({ response }) => /No tool output found/.test(response)).map(({ id }) => id),
  );
});

test('every fix of a finding in a recorded request leaves sound JSON', async () => {
  for (const text of ROWS.map(textOf)) {
    for (const fix of (await check(text, undefined)).flatMap(({ fixes }) => fixes))
      expect(parseDocument(applyEdits(text, fix.edits())).problems).toEqual([]);
  }
});

// Logs that real SDKs and a real tracer wrote, of an app that makes one call and then answers.
import path from 'node:path';
import { expect, test } from 'vitest';
import { linesOf } from '../capture/support';
import { chatfile, folderWith, sharedData } from '../support/cli';

const RESULT = '{"status": "overdue", "amount_usd": 91.0}';
const ECHOED = ['CALL get_invoice {"invoice_id":"INV-1002"}', 'get_invoice', RESULT, `Done: ${RESULT}`];
const ANSWERED = ['Is INV-1002 paid?', 'get_invoice', RESULT, expect.stringContaining('overdue: $91.00')];

test.each([
  ['chat.log.jsonl', [ECHOED, ECHOED]],
  ['responses.log.jsonl', [ANSWERED]],
  ['openinference.spans.jsonl', [ECHOED]],
])('%s gives each conversation once, and they check', async (name, conversations) => {
  const { exitCode, stdout } = await chatfile(['convert', path.join(sharedData, 'faults/files', name)]);
  const chats = stdout.split(/\n(?=\{)/).map((chat) => JSON.parse(chat));
  const prompt = expect.stringContaining('You are npm support.');
  expect([exitCode, chats.map(linesOf)]).toEqual([0, conversations.map((lines) => [prompt, ...lines])]);
  const cwd = folderWith(Object.fromEntries(chats.map((chat, i) => [`${i}.chat.json`, chat])));
  expect((await chatfile(['check', '.'], { cwd })).exitCode).toBe(0);
});

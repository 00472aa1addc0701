// Citations that Cohere's models really made, read from the responses as a user would paste them into a file.
import { readFileSync } from 'node:fs';
import { globbySync } from 'globby';
import { expect, test } from 'vitest';
import { citationsOf } from '../../src/citations/resolve';
import { supportOf } from '../../src/citations/support';
import { replaying, send } from '../endpoints/support';
import { assistant, chatOf } from '../support/chat';
import { sharedData } from '../support/cli';

const exchanges = globbySync('wire/cohere/*/*.json', { cwd: sharedData, absolute: true })
  .flatMap((file) => JSON.parse(readFileSync(file, 'utf8')).interactions)
  .filter(({ body }) => body.includes('"sources"'));

function verdicts(request, message) {
  const chat = chatOf({ ...request, messages: [...request.messages, message] });
  return citationsOf(chat, chat.messages.slice(-1)).map((citation) => [citation.text, supportOf(citation)]);
}

test('no real citation is unmatched or dangling', async () => {
  const all = [];
  for (const { request, body } of exchanges) {
    const { reply } = await send('cohere', request, replaying(body, [], 200));
    const asRun = verdicts(request, assistant(reply.content));
    if (body.startsWith('{')) expect(verdicts(request, JSON.parse(body).message)).toEqual(asRun);
    all.push(...asRun);
  }
  expect(all.length).toBeGreaterThanOrEqual(27);
  // The source says "15°C, Wind: 10 km/h", so this one is a paraphrase.
  const expected = (text) => (text === '15°C with winds of 10 km/h.' ? 'unknown' : 'supported');
  expect(all).toEqual(all.map(([text]) => [text, expected(text)]));
});

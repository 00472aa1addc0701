// Traces and request logs of each format, for the fuzzer to damage.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { assistant, user } from '../support/chat';
import { writeReply } from '../support/synthetic-replies';
import { mutationsOf, reshapingsOf } from './mutations';

// Relative to the project, since `npm run fuzz` bundles this file elsewhere.
const fixture = (name) => readFileSync(path.resolve('test/convert/fixtures/traces', name), 'utf8');
const FILES = [
  ...['genai.otlp.json', 'openinference.console.txt', 'langsmith.jsonl'],
  ...['langfuse-openai.json', 'langfuse-langchain.json'],
].map(fixture);

const REQUESTS = [[user('a')], [user('a'), assistant('A'), user('b')]].map((messages) => ({ model: 'm', messages }));
const replyTo = (request) => writeReply('/chat/completions', { text: 'A' }, request, 0).join('');
const LOG = REQUESTS.map((request) => ({ request, response: JSON.parse(replyTo(request)) }));
const HAR = {
  log: {
    entries: REQUESTS.map((request) => ({
      startedDateTime: '2027-01-02T10:00:00Z',
      request: {
        method: 'POST',
        url: 'https://shop.example/chat/completions',
        postData: { text: JSON.stringify(request) },
      },
      response: { status: 200, content: { text: replyTo({ stream: true }) } },
    })),
  },
};

const valuesIn = (text) => text.split(/\n(?=\{)/).flatMap((record) => JSON.parse(record));

export const damagedTraces = fc.oneof(
  mutationsOf(FILES, ['undefined', '[Object]']),
  reshapingsOf([...FILES.map(valuesIn), LOG, HAR]),
);

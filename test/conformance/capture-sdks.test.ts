// Apps on the vendors' own SDKs, captured and then served with no change but the base URL. The replies are synthetic.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { javaScriptApp, pythonApp } from '../capture/apps/sdks';
import { linesOf } from '../capture/support';
import { chatfile, folderWith } from '../support/cli';
import { converseReply, converseStream, geminiEvent, geminiReply } from '../support/cloud-replies';
import { serving } from '../support/serving';
import { writeReply } from '../support/synthetic-replies';

const PIECES = ['It is ', 'paid. 谢谢'];
const ANSWER = PIECES.join('');
const input = { id: 'T1' };

/** The endpoint, the path of its real base URL, and the route that its first request must reach. */
const SDKS = {
  openai: ['openai', '/v1', '/v1/chat/completions'],
  ai: ['openai', '/v1', '/v1/chat/completions'],
  responses: ['openai', '/v1', '/v1/responses'],
  anthropic: ['anthropic', '/v1', '/v1/messages'],
  mistral: ['mistral', '/v1', '/v1/chat/completions'],
  cohere: ['cohere', '/v2', '/v2/chat'],
  ollama: ['ollama', '/v1', '/api/chat'],
  bedrock: ['bedrock', '', '/model/small/converse'],
  google: ['gemini', '/v1beta/openai', /^\/v1(beta)?\/models\/small:generateContent$/],
  google_on_vertex: ['vertex', '/v1beta1/publishers/google', '/v1beta1/publishers/google/models/small:generateContent'],
  anthropic_on_vertex: [
    'vertex',
    '/v1/projects/shop/locations/global/publishers/google',
    '/v1/projects/shop/locations/global/publishers/anthropic/models/small:rawPredict',
  ],
};
const IN_BOTH = ['openai', 'anthropic', 'google', 'mistral', 'cohere'];

function script({ url, body }, index) {
  const reply = index === 0 ? { calls: [{ name: 'status', arguments: input }] } : { text: PIECES };
  if (/rawPredict/i.test(url)) return { body: writeReply('/messages', reply, body, index).join('') };
  if (url.includes(':generateContent')) return { body: geminiReply({ functionCall: { name: 'status', args: input } }) };
  if (url.includes(':streamGenerateContent')) {
    const events = [geminiEvent([{ text: PIECES[0] }]), geminiReply({ text: PIECES[1] })];
    return { body: events.map((event) => `data: ${JSON.stringify(event)}\r\n\r\n`).join('') };
  }
  if (url.endsWith('/converse'))
    return { body: converseReply([{ toolUse: { toolUseId: 'tooluse_1', name: 'status', input } }], 'tool_use') };
  if (url.endsWith('/converse-stream')) return { body: converseStream([PIECES.map((text) => ({ text }))]) };
  if (!url.endsWith('/chat/completions')) return reply;
  // Mistral's SDKs insist on these members.
  const members = '{"id":"reply","object":"chat.completion","created":1,"model"';
  return { body: writeReply(url, reply, body, index).join('').replaceAll('{"model"', members) };
}

describe.each([
  ['Python', pythonApp, [...IN_BOTH, 'responses', 'ollama', 'google_on_vertex', 'anthropic_on_vertex']],
  ['JavaScript', javaScriptApp, [...IN_BOTH, 'bedrock', 'ai']],
])('a %s app', (_, install, sdks) => {
  let app;
  beforeAll(async () => {
    app = await install();
  });

  test.each(sdks)('on %s gives one file, and runs again from it', async (sdk) => {
    const [endpoint, basePath, route] = SDKS[sdk];
    const upstream = await serving(script);
    const cwd = folderWith();
    const run = (args, env) => chatfile([...args, '--', ...app, sdk], { cwd, env });
    const printed = ({ stdout, stderr, exitCode }) => (exitCode === 0 ? JSON.parse(stdout.split('\n')[1]) : stderr);

    const flags = ['--endpoint', endpoint, '--base-url', upstream.origin + basePath, '--out', '.'];
    const captured = await run(['capture', ...flags]);
    expect(printed(captured)).toBe(ANSWER);
    expect(upstream.requests[0].url).toEqual(typeof route === 'string' ? route : expect.stringMatching(route));
    expect(JSON.stringify(upstream.requests[0].headers)).toContain('made-up-key-of-the-app');
    const names = readdirSync(cwd).sort();
    expect(names, captured.stderr).toEqual(['is-t1-paid.chat.json', 'is-t1-paid.recording.json']);
    const texts = names.map((name) => readFileSync(path.join(cwd, name), 'utf8'));
    expect(texts.join()).not.toContain('made-up-key');
    expect(linesOf(JSON.parse(texts[0])).map((line) => line.output ?? line)).toEqual([
      'You look up payments.',
      'Is T1 paid?',
      'status',
      'Paid',
      ANSWER,
    ]);
    expect(captured.stderr).not.toContain(': error:');

    const served = await run(['serve', '.']);
    expect([printed(served), upstream.requests.length]).toEqual([ANSWER, 2]);
    expect(served.stderr).not.toContain('never asked');
    if (sdk !== 'openai') return;
    const drifted = await run(['serve', '.'], { APP_PROMPT: 'You guess.' });
    expect(drifted).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/You look up payments[^]*You guess/) });
  });
});

// The command line of Chatfile 0.2.0 made these recordings and wrote the runs in written-*.chat.json, against a scripted
// server. The replies are synthetic. A change that makes one of them stale needs an upgrade step in the changelog.
import { cpSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { user } from '../support/chat';
import { serving } from '../support/serving';
import { looksUp, project } from '../testing/support';

function madeByOldVersion() {
  const files = project({ messages: [] });
  cpSync(path.join(import.meta.dirname, 'fixtures/made-by-0.2.0'), files.cwd, { recursive: true });
  return files;
}

test("every endpoint's and handler's take replays, and still does once its file has become version 2", async () => {
  const { command, read, test: replay } = madeByOldVersion();
  expect(await replay()).toMatchObject({ passed: 51, said: [] });

  const { flags } = await serving((_, i) =>
    i % 2 ? 'T1 is Paid.' : { calls: [{ ...looksUp.calls[0], name: 'status' }] },
  );
  for (const name of ['table', 'thinking']) {
    await command('test', `${name}.chat.json`, '--record', '--filter', 'vllm', ...flags);
    expect(JSON.parse(read(`${name}.recording.json`)).version).toBe(2);
  }
  expect(await replay()).toMatchObject({ passed: 51, said: [] });
});

// A scratch chat is such a file too.
test.each(['anthropic', 'cohere'])(
  'a chat that a run on %s wrote keeps its citations, and goes on',
  async (endpoint) => {
    const { command, read, write } = madeByOldVersion();
    const name = `written-${endpoint}.chat.json`;
    expect(JSON.parse((await command('check', name, '--json')).stdout)).toEqual([]);
    expect(JSON.parse((await command('citations', name, '--json')).stdout)).toMatchObject([
      { text: '28 days of paid leave', sources: ['/documents/0'], support: 'supported' },
    ]);

    const chat = JSON.parse(read(name));
    write({ ...chat, messages: [...chat.messages, user('Thanks.')] }, name);
    const server = await serving(['You are welcome.']);
    await command('run', name, '--write', ...server.flags);
    expect(server.requests[0].text).toContain(endpoint === 'anthropic' ? 'scripted-signature' : 'Look it up.');
    expect(JSON.parse(read(name)).messages).toEqual([
      ...chat.messages,
      user('Thanks.'),
      expect.objectContaining({ content: 'You are welcome.' }),
    ]);
  },
);

import { readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { convertApi } from '../../src/convert/worker-api';
import { tool, user } from '../support/chat';
import { folderWith } from '../support/cli';

it("lists a set's records, and writes them all", async () => {
  const lines = [JSON.stringify({ messages: [user('a')] }), '{"messages": 1}', JSON.stringify(tool('f'))];
  const folder = folderWith({ 'set.jsonl': lines.join('\n') });
  const source = { file: path.join(folder, 'set.jsonl') };
  expect((await convertApi.read(source)).value).toEqual({
    kind: 'set',
    openings: ['a', '"messages" must be a list.', 'f'],
  });
  expect((await convertApi.writeAll(source, 'set.jsonl', folder)).value).toMatchObject({ converted: 2, failed: 1 });
  expect(readdirSync(folder)).toEqual(['set-0001.chat.json', 'set-0003.chat.json', 'set.jsonl']);
});

it('carries a hidden table only once that is approved', async () => {
  const folder = folderWith({ '.t.csv': 'id,n\n007,1\n' });
  const text = JSON.stringify({ messages: [user('?')], tools: [tool('f')], handlers: { f: { table: '.t.csv' } } });
  const job = { text, format: 'python', choice: {}, scope: { folder, roots: [folder] } };
  const asked = [];
  const refuse = async (permission) => !asked.push(permission);
  expect((await convertApi.write(job, refuse)).ok).toBe(false);
  expect(asked[0].summary).toContain('hidden file');
  expect((await convertApi.write(job, async () => true)).value.text).toContain('"007"');
});

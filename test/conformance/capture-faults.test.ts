// A capture while the disk fails or the process is killed, at each of its writes in turn. The replies are synthetic.
import path from 'node:path';
import { expect, test } from 'vitest';
import { Recording } from '../../src/recording/recording';
import { asking, capturing, linesOf } from '../capture/support';
import { assistant, user } from '../support/chat';
import { serving } from '../support/serving';

const HOOK = path.join(import.meta.dirname, 'faults/disk.cjs');
const WHOLE = ['a', 'Yes.', 'b', 'Yes.'];

/** Holds one conversation of two requests, and checks that every file is whole whatever became of the command. */
async function captureWith(fault, at) {
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(HOOK)}`, DISK_FAULT: JSON.stringify({ fault, at }) };
  const capture = await capturing(await serving(() => 'Yes.'), { env });
  const statuses = [];
  for (const messages of [[user('a')], [user('a'), assistant('Yes.'), user('b')]])
    statuses.push((await capture.post(asking(...messages)).catch(() => undefined))?.status);
  const result = await capture.stop();

  const chats = capture.chats().map(linesOf);
  for (const lines of chats) expect([WHOLE.slice(0, 2), WHOLE]).toContainEqual(lines);
  let exchanges = 0;
  for (const name of capture.names('.recording.json')) {
    const recording = await Recording.open(path.join(capture.out, name));
    for (const exchange of recording.value.get('(captured)').value.exchanges) {
      expect(exchange.response().join('')).toContain('Yes.');
      exchanges++;
    }
  }
  const isComplete = exchanges === 2 && chats.length === 1 && chats[0].length === WHOLE.length;
  return { ...result, statuses, isComplete, hidden: capture.names('').filter((name) => name.startsWith('.')) };
}

test('a kill leaves whole files, and a failing disk is reported and never reaches the app', async () => {
  let operations = 0;
  while ((await captureWith('SIGKILL', operations)).signal === 'SIGKILL') operations++;
  expect(operations).toBeGreaterThan(8);

  for (let at = 0; at < operations; at++) {
    const results = await Promise.all(['full disk', 'failed operation'].map((fault) => captureWith(fault, at)));
    for (const { statuses, exitCode, hidden, isComplete, stderr } of results) {
      expect([statuses, exitCode, hidden], `operation ${at}: ${stderr}`).toEqual([[200, 200], 0, []]);
      if (!isComplete) expect(stderr).toContain('Cannot write');
    }
  }
});

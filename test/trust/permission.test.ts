import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { askingOnce, permissionFor } from '../../src/trust/permission';

test('nothing in a request can hide or fake a line', () => {
  const { details } = permissionFor('Runs.', ['Runs: a\nIn: b\x1b[2K\u202e 中文']);
  expect(details).toEqual(['Runs: a\\u{a}In: b\\u{1b}[2K\\u{202e} 中文']);
});

test('questions come one at a time, and each once', async () => {
  const events = [];
  const approve = askingOnce(async ({ summary }) => {
    events.push(`ask ${summary}`);
    await setImmediate();
    events.push(`answer ${summary}`);
    return summary === 'a';
  });
  const answers = await Promise.all(['a', 'b', 'a', 'b'].map((summary) => approve(permissionFor(summary, []))));
  expect(answers).toEqual([true, false, true, false]);
  expect(events).toEqual(['ask a', 'answer a', 'ask b', 'answer b']);
});

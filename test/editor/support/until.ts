import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 30_000;

/** Repeats an assertion until it holds. */
export async function eventually(assertion) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await assertion();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(25);
  }
}

/** Waits for a truthy value, and gives it. */
export function until(find) {
  return eventually(async () => {
    const value = await find();
    assert.ok(value, `Still not so: ${find}`);
    return value;
  });
}

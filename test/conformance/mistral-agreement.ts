import { execa } from 'execa';
import { beforeAll, expect, test } from 'vitest';
import { BUILT_IN_NAMES } from '../../src/prompt/built-in/names';
import { mistralPython } from './mistral-validator';
import { renderRecords } from './render-records';

/** Declares a test for each built-in Mistral template. mistral-common refuses some chats, and must take `atLeast`. */
export function testAgainstMistralCommon(chats, atLeast) {
  const formats = BUILT_IN_NAMES.filter((name) => name.startsWith('mistral'));
  let expected;
  beforeAll(async () => {
    const python = await mistralPython();
    const input = JSON.stringify({ formats, chats });
    expected = JSON.parse((await execa(python, ['test/conformance/mistral_oracle.py'], { input })).stdout);
  });

  test.each(formats)('%s gives what mistral-common gives', async (format) => {
    const ours = await renderRecords(chats, '--template', format);
    const encoded = chats.flatMap((chat, i) =>
      expected[format][i].error ? [] : [[chat, ours[i], expected[format][i]]],
    );
    for (const [chat, { prompt, error }, { text }] of encoded) expect(prompt ?? error, chat).toBe(text);
    expect(encoded.length).toBeGreaterThanOrEqual(atLeast);
    console.log(`${format}: ${encoded.length} of ${encoded.length} chats that mistral-common encodes are exact.`);
  });
}

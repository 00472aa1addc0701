// Real requests and their replies, as other projects recorded them, through `capture` and then from `serve`.
import { describe, expect, test } from 'vitest';
import { capturing, send, started } from '../capture/support';
import { serving } from '../support/serving';
import { PROTOCOLS } from './traffic/protocols';
import { bytesOf, continues, ROWS } from './traffic/rows';

describe.each(Object.entries(PROTOCOLS))('recorded %s traffic', (name, protocol) => {
  const rows = ROWS.filter((row) => row.protocol === name);
  const replyTo = (row) => ({
    status: row.status,
    body: bytesOf(row),
    headers: row.content_type ? { 'content-type': row.content_type } : {},
  });

  test('passes and replays with the same bytes, and each conversation is one file', async () => {
    const upstream = await serving((_, index) => replyTo(rows[index]));
    const capture = await capturing({ baseUrl: upstream.origin }, { endpoint: protocol.endpoint });
    const changedBy = async ({ baseUrl }) => {
      const changed = [];
      for (const row of rows) {
        const { status, bytes } = await send(new URL(baseUrl).origin + row.path, row.request);
        if (status !== row.status || !bytes.equals(bytesOf(row))) changed.push(row.id);
      }
      return changed;
    };
    expect(await changedBy(capture)).toEqual([]);
    expect(upstream.requests.map(({ url, text }) => [url, text])).toEqual(
      rows.map((row) => [row.path, JSON.stringify(row.request)]),
    );

    const { stderr } = await capture.stop();
    expect(stderr.match(/.*(?:not kept|not recorded|failed to keep).*/g)).toBeNull();
    const files = [...stderr.matchAll(/^\d{3} POST \S+ → (\S+)/gm)].map(([, file]) => file);
    expect(files).toHaveLength(rows.length);
    expect(rows.filter((_, i) => !files[i].endsWith('.chat.json')).map(({ id }) => id)).toEqual([]);

    // Conversations that are word for word alike may swap files, so what counts is that a sequel makes no new one.
    const sequels = rows.flatMap((row, i) => (i > 0 && continues(protocol, rows[i - 1], row) ? [i] : []));
    console.log(`${name}: ${rows.length} exchanges, ${sequels.length} sequels, ${new Set(files).size} files`);
    expect(sequels.length).toBeGreaterThan(0);
    expect.soft(sequels.filter((i) => files.indexOf(files[i]) === i).map((i) => rows[i].id)).toEqual([]);

    const serve = await started(['serve', capture.out]);
    expect(await changedBy(serve)).toEqual([]);
    expect(await serve.stop()).toMatchObject({ exitCode: 0, stderr: '' });
  });
});

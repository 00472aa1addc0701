import type { Readable } from 'node:stream';

/** Calls back for each line, with `undefined` as soon as one grows past `maxLength`. The rest of that one is dropped. */
export function onLines(stream: Readable, maxLength: number, onLine: (line: string | undefined) => void): void {
  let pending: string | undefined = '';
  const add = (text: string): void => {
    if (pending === undefined) return;
    pending += text;
    if (pending.length > maxLength) onLine((pending = undefined));
  };
  const finish = (): void => {
    if (pending !== undefined) onLine(pending.endsWith('\r') ? pending.slice(0, -1) : pending);
    pending = '';
  };
  stream.setEncoding('utf8');
  stream.on('data', (chunk: string) => {
    for (const [index, piece] of chunk.split('\n').entries()) {
      if (index > 0) finish();
      add(piece);
    }
  });
  stream.on('end', () => pending && finish());
}

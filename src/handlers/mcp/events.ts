import { createParser } from 'eventsource-parser';
import { fromWire } from './exact';

/** JSON-RPC leaves this code to implementations. */
const BROKEN = { code: -32000, message: 'The connection ended before the server had answered.' };

/**
 * A server's event stream, with its results made exact. The SDK resumes a stream whose events have ids, but would wait
 * for ever on any other that breaks off. So such a stream gets an error for its request at its end, which the SDK drops
 * if it has had the answer.
 */
export async function* eventsOf(
  texts: AsyncIterable<string>,
  requestId: number | string | undefined,
): AsyncIterable<string> {
  const lines: string[] = [];
  let isResumable = false;
  const parser = createParser({
    onRetry: (ms) => lines.push(`retry: ${ms}`),
    onEvent({ id, event, data }) {
      isResumable ||= Boolean(id);
      if (id !== undefined) lines.push(`id: ${id}`);
      if (event !== undefined) lines.push(`event: ${event}`);
      lines.push(`data: ${fromWire(data).replaceAll('\n', '\ndata: ')}\n`);
    },
  });
  try {
    for await (const text of texts) {
      parser.feed(text);
      if (lines.length > 0) yield `${lines.splice(0).join('\n')}\n`;
    }
  } catch {
    // A stream that breaks is treated as one that has ended.
  }
  if (isResumable || requestId === undefined) return;
  yield `data: ${JSON.stringify({ jsonrpc: '2.0', id: requestId, error: BROKEN })}\n\n`;
}

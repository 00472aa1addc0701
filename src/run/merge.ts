type Stream<Value> = AsyncGenerator<Value, void>;

/**
 * Interleaves streams, starting them in order and at most `lanes` at once. Each waits until the value that it gave has
 * been handled, as a lone generator does.
 */
export function merge<Value>(streams: Stream<Value>[], lanes: number): Stream<Value> {
  return streams.length === 1 ? streams[0]! : interleave(streams, lanes);
}

async function* interleave<Value>(streams: Stream<Value>[], lanes: number): Stream<Value> {
  const waiting = new Map<Stream<Value>, Promise<{ stream: Stream<Value>; next: IteratorResult<Value, void> }>>();
  const pull = (stream: Stream<Value> | undefined): void => {
    if (stream)
      waiting.set(
        stream,
        stream.next().then((next) => ({ stream, next })),
      );
  };
  streams.slice(0, lanes).forEach(pull);
  for (let started = lanes; waiting.size > 0;) {
    const { stream, next } = await Promise.race(waiting.values());
    if (next.done) {
      waiting.delete(stream);
      pull(streams[started++]);
    } else {
      yield next.value;
      pull(stream);
    }
  }
}

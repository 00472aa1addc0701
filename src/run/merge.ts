/** Interleaves streams. Each waits until the value that it gave has been handled, as a lone generator does. */
export async function* merge<Value>(streams: AsyncGenerator<Value, void>[]): AsyncGenerator<Value, void> {
  type Stream = AsyncGenerator<Value, void>;
  const pull = async (stream: Stream): Promise<{ stream: Stream; next: IteratorResult<Value, void> }> => ({
    stream,
    next: await stream.next(),
  });
  const waiting = new Map(streams.map((stream) => [stream, pull(stream)]));
  while (waiting.size > 0) {
    const { stream, next } = await Promise.race(waiting.values());
    if (next.done) {
      waiting.delete(stream);
    } else {
      yield next.value;
      waiting.set(stream, pull(stream));
    }
  }
}

import type { Endpoint, ReplyEvent } from '../endpoints/types';

/** The endpoint, with each of its events passed through `map` first. */
export function mapEvents(endpoint: Endpoint, map: (event: ReplyEvent) => ReplyEvent): Endpoint {
  return { name: endpoint.name, send: (chat, signal) => mapped(endpoint.send(chat, signal), map) };
}

async function* mapped(
  events: AsyncIterable<ReplyEvent>,
  map: (event: ReplyEvent) => ReplyEvent,
): AsyncGenerator<ReplyEvent, void, void> {
  for await (const event of events) yield map(event);
}

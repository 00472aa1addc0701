import { hash as digest } from 'node:crypto';
import { maskOf } from '../endpoints/connection';
import { maskStream } from '../endpoints/stream-mask';
import type { Handlers } from '../handlers/types';
import type { Fetch } from '../http/types';
import { parseValue } from '../json/parse';
import { printJson } from '../json/print';
import type { JsonLike } from '../json/value';
import type { Target } from '../profiles/types';
import type { Exchange, RecordedResult, Take } from './recording';

/** The address plays no part, so a recording holds on any host and port. */
export function hashOfRequest(body: string | undefined): string {
  return digest('sha256', body ?? '').slice(0, 16);
}

/** Listens to one run. It sees bodies only, so no header can reach a recording. */
export class Recorder {
  readonly now = new Date();
  /** By hash, so that a request that was retried keeps only its last reply. */
  private readonly exchanges = new Map<string, () => Exchange<JsonLike>>();
  private readonly results: RecordedResult[] = [];

  /** Secrets are taken out of what is kept. A request is matched by its hash, so it still replays. */
  tapFetch(fetch: Fetch, secrets: string[]): Fetch {
    const [requestMask, replyMask] = [maskOf(secrets, 'data'), maskOf(secrets, 'reply')];
    return async (url, init) => {
      const response = await fetch(url, init);
      const { status, headers, body } = response;
      // A refusal is either retried or the end of the run, and a failed run is not kept.
      if (status >= 300 || !body) return response;
      const chunks: Uint8Array[] = [];
      const hash = hashOfRequest(init.body);
      this.exchanges.set(hash, () => ({
        hash,
        request: requestMask.json(parseValue(init.body ?? '') ?? null).value,
        response: maskStream(Buffer.concat(chunks).toString(), replyMask).split(/(?<=\n\r?\n)/),
      }));
      return { status, headers, body: copying(body, chunks) };
    };
  }

  tapHandlers(handlers: Handlers): Handlers {
    return {
      ...handlers,
      find: async (chat, call) => {
        const handler = await handlers.find(chat, call);
        if (!handler?.hasEffects) return handler;
        return {
          ...handler,
          run: async (args, signal) => {
            const outcome = await handler.run(args, signal);
            if (!outcome.ok) return outcome;
            const { result, crashed } = outcome.value;
            this.results.push({ call: call.ordinal, name: call.name, result: printJson(result), crashed });
            return outcome;
          },
        };
      },
    };
  }

  take({ name, profile, model }: Target, ms: number): Take<JsonLike> {
    return {
      recorded: localTime(this.now),
      endpoint: name,
      type: profile.name,
      model,
      time_ms: Math.round(ms),
      exchanges: [...this.exchanges.values()].map((exchange) => exchange()),
      results: this.results.length > 0 ? this.results.sort((a, b) => a.call - b.call) : undefined,
    };
  }
}

function localTime(now: Date): string {
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().replace('Z', '');
}

async function* copying(body: AsyncIterable<Uint8Array>, chunks: Uint8Array[]): AsyncGenerator<Uint8Array> {
  for await (const chunk of body) {
    chunks.push(chunk);
    yield chunk;
  }
}

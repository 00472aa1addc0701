import type { Endpoint } from '../endpoints/types';
import type { Handlers } from '../handlers/types';
import type { Fetch, FetchResponse } from '../http/types';
import type { Json } from '../json/value';
import type { Target } from '../profiles/types';
import { ExchangeWriter, hashOfRequest, type Exchange } from '../recording/exchange';
import { SharedValues } from '../recording/shared-values';
import { localTime, type RecordedResult, type Take } from '../recording/take';
import { mapEvents } from './map-events';
import { recordedOutcome, responseOf } from './replay';

/** Listens to one run. It never looks at a request's headers, so no key can reach a recording through them. */
export class Recorder {
  readonly now: Date;
  private writer: ExchangeWriter;
  /** By hash, so that a request that was retried keeps only its last reply. */
  private readonly exchanges = new Map<string, Exchange>();
  /** Stores the latest exchange. It is called at the next request, by when that exchange's reply has ended. */
  private storeLast: (() => void) | undefined;
  private readonly results: RecordedResult[] = [];
  /** How many of the exchanges have led to a whole reply. */
  private answered = 0;
  private readonly began = performance.now();
  /** The time that the steps of `resumed` took. */
  private readonly earlierMs: number;

  /**
   * `shared` is that of the recording which the take is for. `resumed` is an unfinished take. Its replies and results
   * are used in place of new ones, until the run makes a request that it does not hold.
   */
  constructor(
    private readonly target: Target,
    private readonly shared = new SharedValues(),
    private resumed?: Take,
  ) {
    this.now = resumed ? new Date(resumed.recorded) : new Date();
    this.earlierMs = resumed?.time_ms ?? 0;
    this.writer = new ExchangeWriter(shared, []);
  }

  readonly tapFetch = (fetch: Fetch, secrets: ReadonlySet<string>): Fetch => {
    let known = secrets.size;
    this.writer = new ExchangeWriter(this.shared, [...secrets]);
    return async (url, init) => {
      this.storeLast?.();
      if (secrets.size > known) this.writer = new ExchangeWriter(this.shared, [...secrets]);
      known = secrets.size;
      const { status, headers, body } = this.resumedResponse(init.body) ?? (await fetch(url, init));
      const chunks: Uint8Array[] = [];
      this.storeLast = () => {
        this.storeLast = undefined;
        const traffic = { method: init.method, route: this.routeOf(url), status, headers, request: init.body };
        const exchange = this.writer.write({ ...traffic, response: Buffer.concat(chunks) });
        this.exchanges.set(exchange.facts.hash, exchange);
      };
      return { status, headers, body: body && copying(body, chunks) };
    };
  };

  /** `onStep` is told of each whole reply, which `soFar` holds from then on. */
  tapEndpoint(endpoint: Endpoint, onStep: () => void): Endpoint {
    return mapEvents(endpoint, (event) => {
      if (event.type !== 'reply') return event;
      this.storeLast?.();
      this.answered = this.exchanges.size;
      // While the run is only replaying the unfinished take, that take has more steps, so it is not overwritten.
      if (!this.resumed) onStep();
      return event;
    });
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
            const outcome = (this.resumed && recordedOutcome(this.resumed, call)) ?? (await handler.run(args, signal));
            if (!outcome.ok) return outcome;
            const { result, crashed } = outcome.value;
            this.results.push({ call: call.ordinal, name: call.name, result, crashed: crashed || undefined });
            return outcome;
          },
        };
      },
    };
  }

  /** Masks what a take says about the run as its requests are masked. */
  readonly mask = <Value extends Json>(value: Value): Value => this.writer.requestMask.json(value).value as Value;

  take(ms: number): Take {
    this.storeLast?.();
    return this.takeOf([...this.exchanges.values()], ms);
  }

  /** The steps that are whole, without a request that is under way or that failed. */
  soFar(): Take {
    const exchanges = [...this.exchanges.values()].slice(0, this.answered);
    return { ...this.takeOf(exchanges, performance.now() - this.began), incomplete: true };
  }

  private takeOf(exchanges: Exchange[], ms: number): Take {
    const { name, profile, model } = this.target;
    return {
      recorded: localTime(this.now),
      endpoint: name,
      type: profile.name,
      model,
      time_ms: Math.round(this.earlierMs + ms),
      results: this.results.sort((a, b) => a.call - b.call),
      exchanges,
    };
  }

  private resumedResponse(body: string | undefined): FetchResponse | undefined {
    if (!this.resumed || body === undefined) return undefined;
    const hash = hashOfRequest(body);
    try {
      const exchange = this.resumed.exchanges.find(({ facts }) => facts.hash === hash);
      if (exchange) return responseOf(exchange);
    } catch {
      // A damaged reply is asked for again, like one that is missing.
    }
    this.resumed = undefined;
    return undefined;
  }

  /** The base URL is left out, since its path may name an account. So is the query, which may hold a key. */
  private routeOf(url: string): string {
    // A cloud's login may have moved the request to the host of another region.
    const pathOf = (address: string): string => address.replace(/^https?:\/\/[^/?]*|\/*(?:\?.*)?$/g, '');
    const [path, base] = [pathOf(url), pathOf(this.target.baseUrl)];
    return path.startsWith(base) ? path.slice(base.length) : path.slice(path.lastIndexOf('/'));
  }
}

async function* copying(body: AsyncIterable<Uint8Array>, chunks: Uint8Array[]): AsyncGenerator<Uint8Array> {
  for await (const chunk of body) {
    chunks.push(chunk);
    yield chunk;
  }
}

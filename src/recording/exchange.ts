import { isUtf8 } from 'node:buffer';
import { hash as digest } from 'node:crypto';
import { maskOf } from '../endpoints/connection';
import { maskStream } from '../endpoints/stream-mask';
import { parseValue } from '../json/parse';
import type { Json } from '../json/value';
import { maskForRecording, type Mask } from '../trust/mask';
import { packBody, unpackBody, type PackedBody } from './reply-body';
import type { Packed, SharedValues } from './shared-values';

/** All of an exchange but its two bodies. */
export type ExchangeFacts = {
  /** Of the request's exact body, before masking. */
  hash: string;
  /** POST if it is left out. */
  method?: string;
  /** What follows the base URL. */
  route?: string;
  /** 200 if it is left out. */
  status?: number;
  /** The reply's, as far as `KEPT_HEADERS` lists them. */
  headers?: Record<string, string>;
  /** Why the reply is missing or ends early, such as a broken connection. */
  error?: string;
};

/** One request and its reply. The bodies are put together when asked for, and that throws if the file is damaged. */
export interface Exchange {
  facts: ExchangeFacts;
  /** With secrets masked. A body that is not JSON is given as a string, and a binary one is known only by its hash. */
  request(): Json | undefined;
  /** The bytes as they came, in one piece for each event. */
  response(): string[] | Buffer[];
}

export type StoredExchange = ExchangeFacts & { request?: Packed; response: PackedBody };

/** An exchange as it went over the wire. The reply's body must not be compressed. */
export interface Traffic extends Pick<ExchangeFacts, 'method' | 'route' | 'status' | 'error'> {
  request?: string | Buffer | undefined;
  headers?: { get(name: string): string | null | undefined };
  response: Buffer;
}

/** Those that change what a client does with a reply. No header of a request is ever kept. */
const KEPT_HEADERS = ['content-type', 'retry-after', 'retry-after-ms', 'x-should-retry', 'x-amzn-errortype'];

/** The address plays no part, so a recording holds on any host and port. */
export function hashOfRequest(body: string | Buffer | undefined): string {
  return digest('sha256', body ?? '').slice(0, 16);
}

/** An exchange in its stored form, which takes little memory. */
export class PackedExchange implements Exchange {
  constructor(
    readonly stored: StoredExchange,
    readonly shared: SharedValues,
    private readonly inPlace?: (reference: string) => string | undefined,
  ) {}

  static from(exchange: Exchange, shared: SharedValues): PackedExchange {
    const response = Buffer.concat(exchange.response().map((piece) => Buffer.from(piece)));
    return pack(exchange.facts, exchange.request(), response, shared);
  }

  get facts(): ExchangeFacts {
    const { hash, method, route, status, headers, error } = this.stored;
    return { hash, method, route, status, headers, error };
  }

  request(): Json | undefined {
    const { request } = this.stored;
    return request === undefined ? undefined : this.shared.unpack(request, this.inPlace);
  }

  response(): string[] | Buffer[] {
    return unpackBody(this.stored.response, (packed) => this.shared.unpack(packed, this.inPlace));
  }
}

/** Turns traffic into exchanges that hold no secret. A request is matched by its hash, so it still replays. */
export class ExchangeWriter {
  readonly requestMask: Mask;
  private readonly replyMask: Mask;
  private readonly errorMask: Mask;

  /** `shared` is that of the recording which the exchanges are for. */
  constructor(
    private readonly shared: SharedValues,
    secrets: string[],
  ) {
    this.requestMask = maskForRecording(secrets);
    this.replyMask = maskOf(secrets, 'reply');
    this.errorMask = maskOf(secrets, 'error');
  }

  write({ method = 'POST', route, status = 200, headers, error, request, response }: Traffic): Exchange {
    const kept = KEPT_HEADERS.flatMap((name) => (headers?.get(name) ? [[name, headers.get(name)!] as const] : []));
    const body = this.maskedBody(response, status < 300 ? this.replyMask : this.errorMask);
    const facts = {
      hash: hashOfRequest(request),
      method: method === 'POST' ? undefined : method,
      route: route && this.errorMask.text(route).value,
      status: status === 200 ? undefined : status,
      headers: kept.length > 0 ? Object.fromEntries(kept) : undefined,
      error: body
        ? error && this.errorMask.text(error).value
        : 'The reply was binary and held a secret, so it was not kept.',
    };
    return pack(facts, this.maskedRequest(request), body ?? Buffer.alloc(0), this.shared);
  }

  private maskedRequest(body: Traffic['request']): Json | undefined {
    if (!body?.length || (typeof body !== 'string' && !isUtf8(body))) return undefined;
    const text = body.toString();
    const value = parseValue(text);
    return this.requestMask.json(value === undefined ? text : value).value;
  }

  /** Gives nothing for binary data with a secret in it, since masking would break its lengths and checksums. */
  private maskedBody(bytes: Buffer, mask: Mask): Buffer | undefined {
    if (isUtf8(bytes)) return Buffer.from(maskStream(mask.text(bytes.toString()).value, mask));
    const text = bytes.toString('latin1');
    return maskStream(text, mask) === text ? bytes : undefined;
  }
}

function pack(facts: ExchangeFacts, request: Json | undefined, response: Buffer, shared: SharedValues): PackedExchange {
  const bodies = {
    request: request === undefined ? undefined : shared.packRequest(request),
    response: packBody(response, shared),
  };
  // Short texts that were cut from a body would otherwise keep all of it in memory.
  return new PackedExchange(structuredClone({ ...facts, ...bodies }), shared);
}

/**
 * An `origin` as a request spells it: a member of JSON, of JSON inside a string, or a line of an inline source. Its path
 * holds no quote, colon or escaped line break, so that a match never takes in a URL or the text after it.
 */
const ORIGIN = /(origin\\*["']?: ?\\*["']?)(?:[^"\\\n#:]|\\+u[\da-f]{4}){1,500}#(?:L\d+(?:-L\d+)?|(page=\d+))/g;

/** A passage is the same wherever its file or the chat has moved to, so its path and lines play no part in matching. */
export function withoutOrigins(json: string): string {
  return json.replace(ORIGIN, '$1$2');
}

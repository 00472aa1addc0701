/** The part of `fetch` that we use. It is passed in: only the editor's own follows its proxy and certificate settings. */
export type Fetch = (url: string, init: FetchInit) => Promise<FetchResponse>;

export interface FetchInit {
  method: string;
  headers: Record<string, string>;
  body?: string;
  /** Never followed for us, so that a key stays with its origin. */
  redirect: 'manual';
  signal: AbortSignal;
}

export interface FetchResponse {
  status: number;
  headers: { get(name: string): string | null };
  body: AsyncIterable<Uint8Array> | null;
}

export interface HttpRequest {
  url: string;
  headers: Record<string, string>;
  /** A request with a body is a POST. */
  body?: string;
}

export type HttpEvent =
  | { type: 'retry'; attempt: number; delayMs: number; fault: Fault }
  | { type: 'bytes'; bytes: Uint8Array }
  /** Always the last event. */
  | { type: 'fault'; fault: Fault };

export type Fault =
  | {
      kind: 'status';
      status: number;
      body: string;
      location: string | null;
      retryAfterMs: number | undefined;
      mayRetry: boolean;
    }
  | { kind: 'network'; code: string; reason: string }
  /** The reply began with an error that says so. `body` is that event. */
  | { kind: 'busy'; body: string }
  | { kind: 'silent'; ms: number }
  | { kind: 'too-long'; limit: string }
  | { kind: 'stopped' };

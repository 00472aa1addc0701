import type { IncomingMessage, ServerResponse } from 'node:http';
import { memoize } from '../common/memo';
import { ok, problem, type Result } from '../common/result';
import type { Exchange } from '../recording/exchange';
import { Recording } from '../recording/recording';
import { BodyCopy, listen, refuse } from './listen';
import { decompress, secretsIn, withoutKeys } from './plain-request';
import { RecordedReplies } from './recorded-replies';
import type { Variation } from './variation';

export interface ServeOptions {
  /** Paths of recordings. */
  files: string[];
  variation: Variation;
  /** Those of the environment, which were masked when the requests were captured. */
  secrets: string[];
  port: number;
  onDrift: (message: string) => void;
}

export interface Serving {
  baseUrl: string;
  replies: RecordedReplies;
  stop: () => Promise<void>;
}

/** Answers an app from recordings. It has no way to reach a model. */
export async function startServing({
  files,
  variation,
  secrets,
  port,
  onDrift,
}: ServeOptions): Promise<Result<Serving>> {
  const replies = new RecordedReplies(variation);
  for (const file of inOrderOfCapture(files)) {
    const added = await addRecording(replies, file);
    if (!added.ok) return added;
  }

  const answer = ({ method, url, headers }: IncomingMessage, bytes: Buffer | undefined): Result<Exchange> => {
    const body = decompress(bytes, headers);
    if (!body.ok) return problem('drift', `Chatfile cannot read this request: ${body.message}.`);
    const allSecrets = (): string[] => [...secretsIn(url!, headers), ...secrets];
    return replies.answer({ method: method!, path: withoutKeys(url!), body: body.value, secrets: allSecrets });
  };
  const listening = await listen(port, (request, response) => {
    const body = new BodyCopy();
    request.on('data', (chunk: Buffer) => body.add(chunk));
    request.on('end', () => {
      const exchange = answer(request, body.bytes);
      if (exchange.ok) return replay(exchange.value, response);
      onDrift(exchange.message);
      refuse(response, 400, 'invalid_request_error', exchange.message);
    });
  });
  // Routes are matched by their ends, so any version will do. SDKs that add none expect one here.
  return listening.ok
    ? ok({ baseUrl: `${listening.value.origin}/v1`, replies, stop: listening.value.close })
    : listening;
}

/** Conversations that begin alike are named `hi`, `hi-2` … `hi-10`, and their replies must come in that order. */
function inOrderOfCapture(files: string[]): string[] {
  const { compare } = new Intl.Collator('en', { numeric: true });
  const stemOf = (file: string): string => file.replace(/\.recording\.json$/, '');
  return files.toSorted((a, b) => compare(stemOf(a), stemOf(b)));
}

async function addRecording(replies: RecordedReplies, file: string): Promise<Result<void>> {
  const recording = await Recording.open(file);
  if (!recording.ok) return recording;
  for (const name of recording.value.names) {
    const take = recording.value.get(name);
    if (!take.ok) return take;
    try {
      for (const exchange of take.value!.exchanges) {
        replies.add(file, exchange);
        bytesOf(exchange);
      }
    } catch {
      return problem('damaged', `The entry "${name}" of ${file} is damaged. Record it again.`);
    }
  }
  return ok(undefined);
}

const bytesOf = memoize((exchange: Exchange) => Buffer.concat(exchange.response().map((piece) => Buffer.from(piece))));

function replay(exchange: Exchange, response: ServerResponse): void {
  const { status = 200, headers, error } = exchange.facts;
  const bytes = bytesOf(exchange);
  // A test's own recording may keep no headers.
  const type = /^\s*(data|event)?:/.test(bytes.toString('latin1', 0, 20)) ? 'text/event-stream' : 'application/json';
  if (error !== undefined && bytes.length === 0) return void response.destroy();
  response.writeHead(status, { 'content-type': type, ...headers });
  if (error === undefined) response.end(bytes);
  else response.write(bytes, () => response.destroy());
}

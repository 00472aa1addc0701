import type { Chat } from '../chat/types';
import { ok, problem, type Result } from '../common/result';
import { createEndpoint, type EndpointOptions } from '../endpoints/endpoint';
import type { Endpoint, Failure } from '../endpoints/types';
import type { Handler, Handlers } from '../handlers/types';
import type { Fetch, FetchResponse } from '../http/types';
import { parseValue } from '../json/parse';
import { toPlain } from '../json/value';
import type { JudgeChoice } from '../judge/settings';
import { NOWHERE, profileOf, resolveTarget, type TargetChoice } from '../profiles/target';
import type { Definitions } from '../profiles/types';
import { Mask } from '../trust/mask';
import { describeDifferences } from './difference';
import { hashOfRequest } from './recorder';
import { HOW_TO_RECORD, type Exchange, type Take } from './recording';

/** What an endpoint needs besides the network. */
export interface ReplaySetup extends Pick<EndpointOptions, 'templates'> {
  choice: TargetChoice;
  judge?: JudgeChoice;
}

/** The real endpoint code, with a take in place of the network. It has no way to reach a model. */
export function replayingEndpoint(
  chat: Chat,
  take: Take,
  { choice, templates }: ReplaySetup,
): Result<Endpoint, Failure> {
  const resolved = resolveTarget(chat, choiceFor(chat, take, choice));
  if (!resolved.ok) return resolved;
  const target = resolved.value;

  let next = 0;
  let stale: Failure | undefined;
  const fetch: Fetch = (_url, { body }) => {
    const hash = hashOfRequest(body);
    const index = take.exchanges.findIndex((exchange) => exchange.hash === hash);
    if (index < 0) stale = staleness(take.exchanges.slice(next), body);
    next = index + 1;
    return Promise.resolve(responseOf(take.exchanges[index]));
  };
  const endpoint = createEndpoint(target, { templates, fetch, retries: false, now: new Date(take.recorded) });
  return ok({
    name: endpoint.name,
    async *send(asked, signal) {
      for await (const event of endpoint.send(asked, signal)) {
        if (event.type === 'failure')
          yield { type: 'failure', failure: stale ?? (next > 0 ? damaged(event.failure) : event.failure) };
        // The saved answer must not bear the name of a model that did not write it.
        else if (event.type === 'reply' && take.scripted)
          yield { type: 'reply', reply: { ...event.reply, model: 'scripted' } };
        else yield event;
      }
    },
  });
}

/** Handlers without effects really run. The others give what they gave when the take was made. */
export function replayingHandlers(handlers: Handlers, take: Take): Handlers {
  return {
    ...handlers,
    async find(chat, call) {
      const handler = await handlers.find(chat, call);
      if (!handler?.hasEffects) return handler && maskingAsRecorded(handler, take);
      const recorded = take.results?.find(({ call: ordinal, name }) => ordinal === call.ordinal && name === call.name);
      const outcome = recorded
        ? ok({ result: parseValue(recorded.result) ?? null, crashed: recorded.crashed ?? false })
        : problem(
            'cannot-start',
            `The recording is stale: it has no result for this call. Record it again ${HOW_TO_RECORD}.`,
          );
      return { hasEffects: false, permission: undefined, run: () => Promise.resolve(outcome) };
    },
  };
}

/** Version 0.2 masked less, so its requests may hold a key from a table or a searched file. They must still match. */
function maskingAsRecorded(handler: Handler, take: Take): Handler {
  return {
    ...handler,
    async run(args, signal) {
      const outcome = await handler.run(args, signal);
      const unmasked = outcome.ok && outcome.value.unmasked;
      if (!unmasked || unmasked.secrets.length === 0) return outcome;
      const recorded = JSON.stringify(take.exchanges);
      const wasSent = unmasked.secrets.every((secret) => recorded.includes(secret));
      return wasSent ? ok({ result: unmasked.result, crashed: false }) : outcome;
    },
  };
}

export function describeTake({ scripted, model, endpoint, recorded }: Take): string {
  if (scripted) return 'a scripted reply that no model wrote';
  return `${model ?? 'a model'} on ${endpoint}, recorded on ${recorded.slice(0, 10)}`;
}

/** Where the file and the flags leave it open, the take says which endpoint is meant, so a replay needs no setup. */
function choiceFor(chat: Chat, take: Take, choice: TargetChoice): TargetChoice {
  const name = choice.endpoint ?? chat.endpoint ?? take.endpoint;
  const isUndefinedHere = name === take.endpoint && !profileOf(name, choice.definitions);
  const type = profileOf(take.type)?.name;
  const definitions: Definitions | undefined =
    isUndefinedHere && type ? new Map([[name, { type }]]) : choice.definitions;
  const named = choice.model ?? chat.model ?? definitions?.get(name)?.model;
  const model = named === undefined && name === take.endpoint ? take.model : choice.model;
  return { endpoint: name, model, baseUrl: NOWHERE, definitions };
}

function responseOf(exchange: Exchange | undefined): FetchResponse {
  // eslint-disable-next-line @typescript-eslint/require-await -- a response's body is asynchronous
  async function* body(): AsyncGenerator<Uint8Array> {
    if (exchange) yield Buffer.from(exchange.response.join(''));
  }
  return { status: exchange ? 200 : 400, headers: { get: () => null }, body: body() };
}

function staleness(unplayed: Exchange[], body: string | undefined): Failure {
  // Recorded requests are masked, and what differs is printed into CI's logs.
  const now = body && toPlain(new Mask([], 'data').json(parseValue(body) ?? null).value);
  // A run that goes on from the middle of a chat has skipped the first requests.
  const expected = unplayed.find(({ request }) => countMessages(request) === countMessages(now)) ?? unplayed[0];
  const differences = expected ? describeDifferences(expected.request, now) : ['The recording has no further request.'];
  const advice = `If the change is meant, record it again ${HOW_TO_RECORD}.`;
  return problem('stale', ['The recording is stale: the request has changed.', ...differences, advice].join('\n'));
}

/** The endpoint's own words would blame a server. */
function damaged(failure: Failure): Failure {
  const message = `The recorded reply is damaged. Record it again ${HOW_TO_RECORD}.`;
  return failure.kind === 'stopped' ? failure : problem('stale', message);
}

function countMessages(request: unknown): number | undefined {
  return (request as { messages?: unknown[] } | undefined)?.messages?.length;
}

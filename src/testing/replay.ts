import type { Chat, ToolCall } from '../chat/types';
import { ok, problem, type Result } from '../common/result';
import { createEndpoint, type EndpointOptions } from '../endpoints/endpoint';
import { protocolOf } from '../endpoints/registry';
import type { Endpoint, Failure } from '../endpoints/types';
import type { Handler, Handlers } from '../handlers/types';
import type { Fetch, FetchResponse } from '../http/types';
import { parseValue } from '../json/parse';
import { valueAt } from '../json/path';
import { printJson } from '../json/print';
import { asArray, asObject, type Json } from '../json/value';
import type { JudgeChoice } from '../judge/settings';
import { isSameService } from '../profiles/openai-family';
import { NOWHERE, profileOf, resolveTarget, type TargetChoice } from '../profiles/target';
import type { Definitions, Target } from '../profiles/types';
import { describeDifferences } from '../recording/difference';
import { hashOfRequest, withoutOrigins, type Exchange } from '../recording/exchange';
import { HOW_TO_RECORD } from '../recording/recording';
import type { Take } from '../recording/take';
import { maskForRecording } from '../trust/mask';
import { STALE } from './attempt';
import { mapEvents } from './map-events';

/** What an endpoint needs besides the network. */
export interface ReplaySetup extends Pick<EndpointOptions, 'templates'> {
  choice: TargetChoice;
  judge?: JudgeChoice;
}

/** How far a take has been played. The endpoints of a test's turns share it. */
interface Position {
  next: number;
  /** Give the replies in their order, whatever is asked, and as the endpoint that was recorded. */
  inOrder?: boolean | undefined;
}

/** The real endpoint code, with a take in place of the network. It has no way to reach a model. */
export function replayingEndpoint(
  chat: Chat,
  take: Take,
  { choice, templates }: ReplaySetup,
  position: Position = { next: 0 },
): Result<Endpoint, Failure> {
  const chosen = position.inOrder ? { ...choice, endpoint: take.endpoint, model: take.model } : choice;
  const resolved = resolveTarget(chat, choiceFor(chat, take, chosen));
  if (!resolved.ok) return resolved;
  const target = withRecordedDeployment(onRecordedRoute(resolved.value, take), take);

  let stale: Failure | undefined;
  let hasPlayed = false;
  const fetch: Fetch = (url, { body }) => {
    try {
      const exchange = nextExchange(take, position, body);
      const elsewhere = differencesOfAddress(target, url, take);
      hasPlayed = true;
      if (exchange && elsewhere.length === 0) return Promise.resolve(responseOf(exchange));
      stale = staleness([...elsewhere, ...(exchange ? [] : differences(take, position, body))]);
    } catch {
      stale = DAMAGED;
    }
    return Promise.resolve({ status: 400, headers: { get: () => null }, body: null });
  };
  const endpoint = createEndpoint(target, { templates, fetch, retries: false, now: new Date(take.recorded) });
  // A reply that cannot be read means that the recording is damaged, unless the recorded run failed at this point too.
  const explained = (failure: Failure): Failure => {
    const failedThenToo = take.incomplete && position.next === take.exchanges.length;
    return stale ?? (!hasPlayed || failedThenToo || failure.kind === 'stopped' ? failure : DAMAGED);
  };
  return ok(
    mapEvents(endpoint, (event) => {
      if (event.type === 'failure') return { type: 'failure', failure: explained(event.failure) };
      // The saved answer must not bear the name of a model that did not write it.
      const isScripted = event.type === 'reply' && take.scripted;
      return isScripted ? { type: 'reply', reply: { ...event.reply, model: 'scripted' } } : event;
    }),
  );
}

/** The same body gets another answer from another endpoint, or from another model where the URL names the model. */
function differencesOfAddress({ name, model }: Target, url: string, take: Take): string[] {
  // A captured take names the proxy's endpoint, while its chat names the one that speaks the app's protocol.
  if (!take.captured && !isSameService(name, take.endpoint))
    return describeDifferences(take.endpoint, name, ['endpoint']);
  const isOtherModel = model !== take.model && url.includes(`/${encodeURIComponent(String(model))}`);
  return isOtherModel ? describeDifferences(take.model, model, ['model']) : [];
}

/** Where a profile has a fallback route, the take may have used it. Takes of version 1 name no route, and always did. */
function onRecordedRoute(target: Target, { exchanges }: Take): Target {
  const profile = target.profile.fallback;
  if (!profile) return target;
  const route = exchanges.at(-1)?.facts.route ?? '';
  return route === '' || protocolOf(profile).importer?.route.test(route) ? { ...target, profile } : target;
}

/** On Azure, a request to `/responses` names the deployment of the endpoint's address, which a replay does not have. */
function withRecordedDeployment(target: Target, { exchanges: [first], model }: Take): Target {
  if (first?.facts.route !== '/responses' || target.model !== model) return target;
  const sent = valueAt(first.request(), ['model']) ?? model;
  return sent === model ? target : { ...target, extraBody: new Map([['model', sent!], ...(target.extraBody ?? [])]) };
}

/** Handlers without effects really run. The others give what they gave when the take was made. */
export function replayingHandlers(handlers: Handlers, take: Take): Handlers {
  return {
    ...handlers,
    async find(chat, call) {
      const handler = await handlers.find(chat, call);
      if (!handler?.hasEffects) return handler && maskingAsRecorded(handler, take);
      const outcome =
        recordedOutcome(take, call) ??
        problem('cannot-start', `${STALE}: it has no result for this call. Record it again ${HOW_TO_RECORD}.`);
      return { hasEffects: false, permission: undefined, run: () => Promise.resolve(outcome) };
    },
  };
}

export function recordedOutcome({ results }: Take, call: ToolCall): Awaited<ReturnType<Handler['run']>> | undefined {
  const recorded = results?.find(({ call: ordinal, name }) => ordinal === call.ordinal && name === call.name);
  return recorded && ok({ result: recorded.result, crashed: recorded.crashed ?? false });
}

/** Version 0.2 masked less, so its requests may hold a key from a table or a searched file. They must still match. */
function maskingAsRecorded(handler: Handler, take: Take): Handler {
  return {
    ...handler,
    async run(args, signal) {
      const outcome = await handler.run(args, signal);
      const unmasked = outcome.ok && outcome.value.unmasked;
      if (!unmasked || unmasked.secrets.length === 0) return outcome;
      const recorded = printJson(take.exchanges.at(-1)?.request() ?? null);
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

/** A run that goes on from the middle of a chat skips the first requests, so any exchange may be the one. */
function nextExchange({ exchanges }: Take, position: Position, body: string | undefined): Exchange | undefined {
  const hash = hashOfRequest(body);
  const isAhead = (index: number): boolean =>
    index >= position.next && exchanges[index]!.facts.hash !== hashOfRequest(undefined);
  let index = exchanges.findIndex(({ facts }, i) => (position.inOrder && body ? isAhead(i) : facts.hash === hash));
  if (index < 0 && body && withoutOrigins(body) !== body) {
    const comparable = (request: Json | undefined): string => withoutOrigins(printJson(request ?? null));
    const wanted = comparable(asRecorded(body));
    index = exchanges.findIndex((exchange, i) => isAhead(i) && comparable(exchange.request()) === wanted);
  }
  // A question without a body, such as for the server's template, is asked again in each turn.
  if (index >= 0 && body) position.next = index + 1;
  return exchanges[index];
}

export function responseOf(exchange: Exchange): FetchResponse {
  const { status = 200, headers } = exchange.facts;
  const pieces = exchange.response();
  const bytes = typeof pieces[0] === 'string' ? Buffer.from(pieces.join('')) : Buffer.concat(pieces as Buffer[]);
  return { status, headers: { get: (name) => headers?.[name.toLowerCase()] ?? null }, body: bodyOf(bytes) };
}

// eslint-disable-next-line @typescript-eslint/require-await -- a response's body is asynchronous
async function* bodyOf(bytes: Uint8Array): AsyncGenerator<Uint8Array> {
  yield bytes;
}

/** Recorded requests are masked, and what differs is printed into CI's logs. */
function asRecorded(body: string | undefined): Json | undefined {
  return body ? maskForRecording().json(parseValue(body) ?? null).value : undefined;
}

function differences({ exchanges }: Take, { next }: Position, body: string | undefined): string[] {
  const now = asRecorded(body);
  const unplayed = exchanges.slice(next).filter(({ facts }) => (facts.method === 'GET') === !body);
  const expected = unplayed.find((exchange) => countMessages(exchange.request()) === countMessages(now)) ?? unplayed[0];
  return expected ? describeDifferences(expected.request(), now) : ['The recording has no further request.'];
}

function staleness(differences: string[]): Failure {
  const advice = `If the change is meant, record it again ${HOW_TO_RECORD}.`;
  return problem('stale', [`${STALE}: the request has changed.`, ...differences, advice].join('\n'));
}

const DAMAGED: Failure = problem('stale', `The recorded reply is damaged. Record it again ${HOW_TO_RECORD}.`);

function countMessages(request: Json | undefined): number | undefined {
  return asArray(asObject(request)?.get('messages'))?.length;
}

// Finds the recorded reply to an app's request, or says how the request differs from the nearest recorded one.
import { hash as digest } from 'node:crypto';
import { addToGroup } from '../common/groups';
import { memoize } from '../common/memo';
import { ok, problem, type Result } from '../common/result';
import { maskOf } from '../endpoints/connection';
import { canonicalText } from '../json/compare';
import { parseValue } from '../json/parse';
import { isObject, type Json } from '../json/value';
import { describeDifferences } from '../recording/difference';
import { hashOfRequest, type Exchange } from '../recording/exchange';
import { withoutVariation, type Variation } from './variation';

export interface AppRequest {
  method: string;
  /** With its query, less any key. */
  path: string;
  body: Buffer;
  /** The request's secrets. Recordings have theirs masked, so these are masked too before the two are compared. */
  secrets: () => string[];
}

/** The recorded exchanges of one request. Their replies are given in order, and then the last one is repeated. */
interface Group {
  file: string;
  exchanges: Exchange[];
  /** Those that have been given. */
  given: Set<Exchange>;
}

/** A request that matches none is compared with this many recorded ones, however many there are. */
const MAX_CANDIDATES = 100;
/** Every request is indexed under this, so that one with nothing in common still has a nearest. */
const ANY_PART = '';

export class RecordedReplies {
  private readonly byValue = new Map<string, Group[]>();
  /** An app that has not changed sends the same bytes, which then need not be parsed. */
  private readonly valueByBytes = new Map<string, string>();
  private groupsByPart: Map<string, Group[]> | undefined;

  constructor(private readonly variation: Variation) {}

  /** Throws if the recording is damaged. */
  add(file: string, exchange: Exchange): void {
    const { hash, method, route, error } = exchange.facts;
    const request = exchange.request();
    const key = request === undefined ? hash : hashOfValue(withoutVariation(request, this.variation));
    this.valueByBytes.set(hash, key);
    this.groupsByPart = undefined;
    const isTwin = ({ exchanges: [first] }: Group): boolean =>
      first!.facts.method === method && first!.facts.route === route;
    const group = this.byValue.get(key)?.find(isTwin);
    if (!group) return addToGroup(this.byValue, key, { file, exchanges: [exchange], given: new Set() });
    // If the request was also answered in full, its broken attempts are not replayed.
    const whole = [...group.exchanges, exchange].filter(({ facts }) => facts.error === undefined);
    if (whole.length > 0) group.exchanges = whole;
    else if (error !== undefined) group.exchanges.push(exchange);
  }

  answer(asked: AppRequest): Result<Exchange> {
    const hash = hashOfRequest(asked.body);
    const key = this.valueByBytes.get(hash) ?? hashOfValue(this.valueOf(asked));
    const group = this.byValue.get(key)?.find((one) => isOnRoute(one, asked));
    if (!group) return problem('drift', this.describeDrift(asked));
    // An exact match comes before one that needs `--vary` or `--ignore`.
    const exact = group.exchanges.filter(({ facts }) => facts.hash === hash);
    const candidates = exact.length > 0 ? exact : group.exchanges;
    const exchange = candidates.find((one) => !group.given.has(one)) ?? candidates.at(-1)!;
    group.given.add(exchange);
    return ok(exchange);
  }

  /** For each file, how many of its requests were never made. */
  neverAsked(): Map<string, number> {
    const counts = new Map<string, number>();
    for (const { file, given } of this.groups) if (given.size === 0) counts.set(file, (counts.get(file) ?? 0) + 1);
    return counts;
  }

  private get groups(): Group[] {
    return [...this.byValue.values()].flat();
  }

  private valueOf({ body, secrets }: AppRequest): Json {
    const text = body.toString();
    return withoutVariation(maskOf(secrets(), 'data').json(parseValue(text) ?? text).value, this.variation);
  }

  private readonly recordedValueOf = ({ exchanges }: Group): Json =>
    withoutVariation(exchanges[0]!.request() ?? '', this.variation);

  private readonly partsOfGroup = memoize((group: Group) => partsOf(this.recordedValueOf(group)));

  /** Those that share the request's rarest parts come first: a question says more than a tool that every request has. */
  private candidatesFor(parts: Set<string>): Group[] {
    const index = (this.groupsByPart ??= this.indexParts());
    const lists = [...parts].map((part) => index.get(part) ?? []).sort((a, b) => a.length - b.length);
    const candidates = new Set<Group>();
    for (const list of [...lists, index.get(ANY_PART) ?? []]) {
      for (const group of list) if (candidates.add(group).size === MAX_CANDIDATES) return [...candidates];
    }
    return [...candidates];
  }

  private indexParts(): Map<string, Group[]> {
    const index = new Map<string, Group[]>();
    for (const group of this.groups) {
      for (const part of [ANY_PART, ...this.partsOfGroup(group)]) addToGroup(index, part, group);
    }
    return index;
  }

  private describeDrift(asked: AppRequest): string {
    const now = this.valueOf(asked);
    const parts = partsOf(now);
    const likeness = (group: Group): number => {
      const recorded = this.partsOfGroup(group);
      const shared = [...recorded].filter((part) => parts.has(part)).length;
      return Number(isOnRoute(group, asked)) * 0.1 + (2 * shared + 1) / (recorded.size + parts.size + 1);
    };
    const [nearest] = this.candidatesFor(parts)
      .map((group) => ({ group, score: likeness(group) }))
      .sort((a, b) => b.score - a.score);
    const opening = `Chatfile has no recording of this ${asked.method} ${asked.path}.`;
    if (!nearest) return opening;
    const { group } = nearest;
    const { method = 'POST', route } = group.exchanges[0]!.facts;
    const differences = isOnRoute(group, asked)
      ? describeDifferences(this.recordedValueOf(group), now)
      : [`the route\n  recorded: ${method} ${route}\n  now:      ${asked.method} ${asked.path}`];
    return [`${opening} The nearest is in ${group.file}, and differs at:`, ...differences].join('\n');
  }
}

/** A recorded route starts after the base URL, whichever the app was given. A test's own recording may have no query. */
function isOnRoute({ exchanges }: Group, asked: AppRequest): boolean {
  const { method = 'POST', route = '' } = exchanges[0]!.facts;
  const path = method === 'POST' && !route.includes('?') ? asked.path.split('?')[0]! : asked.path;
  return method === asked.method && path.endsWith(route);
}

function hashOfValue(value: Json): string {
  return digest('sha256', canonicalText(value), 'base64');
}

/** A request's settings, messages and tools, each as a hash. Two requests are near if they share many. */
function partsOf(request: Json): Set<string> {
  const members = isObject(request) ? [...request] : [['', request] as const];
  return new Set(members.flatMap(([key, value]) => [value].flat().map((item) => hashOfValue([key, item]))));
}

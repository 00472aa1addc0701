// One test's part of a recording, and its stored form. docs/recordings.md describes the format.
import type { Json } from '../json/value';
import type { JudgeChoice } from '../judge/settings';
import { PackedExchange, type Exchange, type StoredExchange } from './exchange';
import { referenceTo, type Packed, type SharedValues } from './shared-values';
import { Verdicts, type StoredVerdict } from './verdicts';

type TakeFacts = {
  /** The local time that templates saw. It names no zone, so that they print the same in any other. */
  recorded: string;
  endpoint: string;
  /** The built-in endpoint that it behaves like, for machines that do not define it. */
  type: string;
  model?: string;
  time_ms: number;
  /** Set on a take that no model made, so that a replay says so. */
  scripted?: boolean;
  /** Set on an app's own traffic, which is kept although no test has its name. */
  captured?: boolean;
  /** How the test did when it was recorded, and why it failed. A take from version 1 does not say. */
  status?: 'passed' | 'failed' | 'empty';
  failures?: string[];
  /** A hash of the expectations that `status` is about. */
  expect?: string;
  /** The run ended before its last answer, through something that the model did. */
  incomplete?: boolean;
  /** The judge that flags named. */
  judge?: JudgeChoice;
};

export interface Take extends TakeFacts {
  /** What happened, for a reviewer and for comparing a later run. A replay does not go by it. */
  turns?: RecordedTurn[];
  verdicts?: Verdicts;
  /** What the handlers with effects gave. */
  results?: RecordedResult[];
  exchanges: Exchange[];
}

export interface RecordedTurn<Value = Json> {
  user: Value;
  /** Arguments that are not JSON are given as the text that the model wrote. */
  calls: { name: string; arguments: Value; result?: Value }[];
  answer: string;
}

export interface RecordedResult<Value = Json> {
  /** The call's ordinal in the chat. */
  call: number;
  name: string;
  result: Value;
  crashed?: boolean;
}

export type StoredTake = TakeFacts & {
  turns?: RecordedTurn<Packed>[];
  verdicts?: Record<string, StoredVerdict>;
  results?: RecordedResult<Packed>[];
  exchanges: StoredExchange[];
};

export function packTake({ turns, verdicts, results, exchanges, ...facts }: Take, shared: SharedValues): StoredTake {
  return {
    ...facts,
    turns: turns?.map((turn) => mapTurn(turn, (value) => shared.packResult(value))),
    verdicts: verdicts?.entries.size ? Object.fromEntries(verdicts.entries) : undefined,
    results: results?.length ? results.map((one) => ({ ...one, result: shared.packResult(one.result) })) : undefined,
    exchanges: exchanges.map((exchange) => {
      const isPacked = exchange instanceof PackedExchange && exchange.shared === shared;
      return (isPacked ? exchange : PackedExchange.from(exchange, shared)).stored;
    }),
  };
}

/** Throws if the take is damaged. */
export function unpackTake(stored: StoredTake, shared: SharedValues): Take {
  let answers: Map<string, string> | undefined;
  const inPlace = (reference: string): string | undefined => (answers ??= answersIn(stored)).get(reference);
  const unpack = (value: Packed): Json => shared.unpack(value, inPlace);
  return checked({
    ...stored,
    turns: stored.turns?.map((turn) => mapTurn(turn, unpack)),
    verdicts: stored.verdicts && new Verdicts(new Map(Object.entries(stored.verdicts))),
    results: stored.results?.map((one) => ({ ...one, result: unpack(one.result) })),
    exchanges: stored.exchanges.map((exchange) => new PackedExchange(exchange, shared, inPlace)),
  });
}

/** An answer is written where a reviewer reads it, and not among the shared values. These are the references to them. */
export function answersIn({ turns = [] }: StoredTake): Map<string, string> {
  return new Map(turns.map(({ answer }) => [referenceTo(answer), answer]));
}

/** Throws if a take that was read from a file lacks what a replay relies on. */
export function checked(take: Take): Take {
  const { recorded, endpoint, type, model = '', time_ms, turns = [], failures = [], exchanges } = take;
  const texts = [recorded, endpoint, type, model, ...failures, ...turns.map(({ answer }) => answer)];
  const isWhole =
    [...texts, ...exchanges.map(({ facts }) => facts.hash)].every((text) => typeof text === 'string') &&
    Number.isFinite(Date.parse(recorded) + time_ms);
  if (!isWhole) throw new TypeError('A take lacks one of its keys.');
  return take;
}

/** The form of `recorded`. */
export function localTime(now: Date): string {
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().replace('Z', '');
}

function mapTurn<From, To>({ user, calls, answer }: RecordedTurn<From>, map: (value: From) => To): RecordedTurn<To> {
  return {
    user: map(user),
    calls: calls.map(({ name, arguments: args, result }) => ({
      name,
      arguments: map(args),
      result: result === undefined ? undefined : map(result),
    })),
    answer,
  };
}

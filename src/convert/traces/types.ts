import type { Json, JsonObject } from '../../json/value';
import type { Outcome } from '../join-exchange';
import type { Notes } from '../types';

/** Something that a trace shows to have happened. Steps of one `trace` belong to one request to the app. */
export type Step = { trace?: string | undefined; time?: number | undefined } & (ModelCall | Retrieval);

export interface ModelCall {
  kind: 'call';
  /** Missing if the tracer was not set to keep messages. */
  request: JsonObject | undefined;
  /** The path of the request's URL, where that is known. */
  route?: string | undefined;
  /** A function, where a stream's framing has to be loaded first. */
  outcome: Outcome | (() => Promise<Outcome>);
}

interface Retrieval {
  kind: 'retrieval';
  documents: Json[];
}

/** Gives the steps in one value of a trace file, or `undefined` if the value is not in this reader's format. */
export type TraceReader = (value: Json, notes: Notes) => Step[] | undefined;

import type { PlacedProblem } from '../chat/usable';
import type { Problem, Result } from '../common/result';
import type { Notes } from '../endpoints/importer';
import type { Path } from '../json/path';
import type { Json, JsonObject } from '../json/value';

export type { Notes };

export interface Imported {
  kind: 'chat';
  /** The value of a chat file. */
  root: JsonObject;
  notes: Notes;
  /** If it was a model's response, its body or its events, so that it can follow another chat's messages instead. */
  response?: Json[];
}

/** The input is at fault, at this place. */
export type Refusal = Problem<'refusal'> & PlacedProblem;

/** What was read from an input, or where and why it was refused. */
export type ReadResult<Value = Imported> = Result<Value, Refusal>;

/** One record of a data set, which is read only when it is wanted. */
export type SetRecord = () => Promise<ReadResult>;

export interface DataSet {
  kind: 'set';
  records: SetRecord[];
}

/** Ends a reading. `at` is an offset into the text, or a path into its value. It never leaves this room. */
export class Unconvertible extends Error {
  constructor(
    message: string,
    readonly at: number | Path = [],
  ) {
    super(message);
  }
}

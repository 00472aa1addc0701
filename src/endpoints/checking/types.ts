import type { Path } from '../../json/path';
import type { JsonLike, JsonObject } from '../../json/value';
import type { Target } from '../../profiles/types';
import type { Refusal } from './refusals';
import type { Layout } from './view';
import type { Written } from './written';

/** What `check` needs to read a protocol's own request as it stands, where that has another form than a chat file. */
export interface RequestCheck {
  /** Follows "This is", as in "an Anthropic request". */
  title: string;
  /** Other vendors serve the protocol too, so the model's name decides whose rules apply. */
  isShared?: true;
  /** Where a call's result must be: in the very next turn, anywhere after it, or the server does not care. */
  results: 'next' | 'later' | 'unchecked';
  /** Whether a body that the importer recognises is a chat file, or a data set's record, that only looks like a request. */
  isSomethingElse?(body: JsonObject): boolean;
  /** The request in the layout of a chat file, for the rules that every API shares. */
  layout(body: Written): Record<string, Layout>;
  /** The faults of its form, which no chat file can have. */
  refusals(body: Written, target: Target | undefined): Refusal[];
  /** What to insert so that the call at this place has a result with this text. */
  answer?(body: Written, call: Written, text: string): Insertion;
}

export interface Insertion {
  list: Path;
  index: number;
  item: JsonLike;
}

import type { Json } from '../../json/value';
import type { Outgoing } from '../../outgoing/types';
import type { Origin } from '../origins';

/** A value for a template, and where it came from. */
export interface Given<Value extends Json = Json> {
  value: Value;
  origin: Origin;
}

/** The conversation as a template gets it. */
export interface TemplateInput extends Pick<Outgoing, 'grounding'> {
  /** What was left out or changed on the way, each in a sentence. */
  notes: string[];
  messages: Given<Json[]>;
  tools: Given;
  documents: Given;
  /** The last message is an unfinished one that the model is to continue. */
  continues: boolean;
  /** Set when the input is the chat as it would be sent. */
  outgoing: Outgoing | undefined;
}

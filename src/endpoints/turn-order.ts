// A chat file holds a model's turn as reasoning, text and calls. The model may have written them in turns, between
// opaque blocks such as signed thinking, and wants them back in that order. `meta.signatures` keeps it:
//   "blocks": [{…}, {…}], "order": ["block", {"text": 24}, "call", "block", "call"]
import { valueAt } from '../json/path';
import { asArray, asNumber, type Json, type JsonLike } from '../json/value';
import type { OutgoingAnswer, OutgoingCall } from '../outgoing/types';
import type { Target } from '../profiles/types';
import { ownSignature } from './signatures';

/** `text` is a length in UTF-16 units. */
type Slot = 'block' | 'call' | { text: number };

export type TurnItem =
  { type: 'block'; block: Json } | { type: 'text'; text: string } | { type: 'call'; call: OutgoingCall };

/** Notes the items of one turn as they come. */
export class TurnOrder {
  private readonly slots: Slot[] = [];

  add(slot: 'block' | 'call'): void {
    this.slots.push(slot);
  }

  addText(length: number): void {
    const last = this.slots.at(-1);
    if (typeof last === 'object') last.text += length;
    else if (length > 0) this.slots.push({ text: length });
  }

  /** The value of `order`. A turn needs none unless a block follows text or a call. */
  get stored(): JsonLike | undefined {
    const firstSpoken = this.slots.findIndex((slot) => slot !== 'block');
    return firstSpoken >= 0 && this.slots.includes('block', firstSpoken) ? this.slots : undefined;
  }
}

/**
 * The items of a turn in the order in which they came, with `text` as its text. Without a stored order, that is blocks,
 * text, calls. The user may have edited the turn since, so every item is sent once whatever the order says.
 */
export function turnItems(message: OutgoingAnswer, text: string, target: Target): TurnItem[] {
  const blocks = (asArray(ownSignature(message, target, 'blocks')) ?? []).map((block) => ({ type: 'block', block }));
  const calls = message.calls.map((call) => ({ type: 'call', call }));
  const order = asArray(ownSignature(message, target, 'order')) ?? [];
  const lengths = order.flatMap((slot) => asNumber(valueAt(slot, ['text'])) ?? []);
  const texts = cut(text, lengths).map((piece) => ({ type: 'text', text: piece }));

  const waiting = { block: blocks.values(), text: texts.values(), call: calls.values() };
  const placed = order.flatMap(
    (slot) => waiting[slot === 'block' || slot === 'call' ? slot : 'text'].next().value ?? [],
  );
  // Text that had no place goes before the calls, since Anthropic takes nothing between a call and its result.
  const firstCall = placed.findIndex(({ type }) => type === 'call');
  const rest = [...waiting.block, ...waiting.text];
  return [...placed.toSpliced(firstCall < 0 ? placed.length : firstCall, 0, ...rest), ...waiting.call] as TurnItem[];
}

/** Text that no longer has these lengths was edited, and stays in one piece. */
function cut(text: string, lengths: number[]): string[] {
  if (text === '') return [];
  let end = 0;
  const pieces = lengths.map((length) => text.slice(end, (end += length)));
  const cutsCharacter = pieces.some((piece) => /^[\uDC00-\uDFFF]/.test(piece));
  return end === text.length && pieces.join('') === text && !cutsCharacter ? pieces : [text];
}

import { shifted, stepsForChanges, type ChatChange } from '../../chat/change';
import { afterSteps } from '../../chat/edit';
import { rawMessages, readChatFile, type ChatFile } from '../../chat/read';
import { MAX_MEGABYTES } from '../../files/text-file';
import type { Content, Draft } from '../../files/write';
import { nodeAt } from '../../json/locate';
import { isObject, type Json } from '../../json/value';
import { MAX_VALUES } from '../../json/well-formed';

/** Small pieces are joined up to this size, since each piece is a write of its own. */
const PIECE_BYTES = 2 ** 20;

/** A stretch of whole messages that is taken out of the text, from the second message on. */
interface Settled {
  offset: number;
  text: string;
  pieces: readonly Uint8Array[];
  valueCount: number;
}

const NOTHING: Settled = { offset: 0, text: '', pieces: [], valueCount: 0 };

/**
 * The text of a chat file that a run adds to. A run changes only its last turn, so earlier turns are set aside as bytes
 * and never parsed or encoded again. What remains is a short, valid chat file, which the usual edits work on.
 */
export class GrowingText {
  constructor(
    /** The file without its settled messages. */
    private readonly rest: ChatFile,
    /** What to add to a message's place in the run's chat to get its place in `rest`. */
    private readonly shift = 0,
    private readonly settled = NOTHING,
  ) {}

  with(changes: readonly ChatChange[]): GrowingText {
    return new GrowingText(
      afterSteps(this.rest, stepsForChanges(shifted(changes, this.shift))),
      this.shift,
      this.settled,
    );
  }

  /** Sets aside the messages before the last turn that lies ahead of `firstChanged`, a place in the run's chat. */
  settleBefore(firstChanged: number, encode: Draft['encode']): GrowingText {
    const { json, chat } = this.rest;
    const limit = firstChanged + this.shift;
    const end = chat.messages.findLast(({ index, role }) => index < limit && role !== 'tool')?.index ?? 0;
    const items = nodeAt(json, chat.messagesPath)?.children;
    if (end < 2 || !items) return this;
    const [from, to] = [items[1]!.offset, items[end]!.offset];
    const text = json.text.slice(from, to);
    // A list on one line may yet be spread over several, which would move every message.
    if (!json.text.slice(items[0]!.parent!.offset, from).includes('\n') && json.text.trim().includes('\n')) return this;
    return new GrowingText(readChatFile(json.text.slice(0, from) + json.text.slice(to)), this.shift - (end - 1), {
      offset: from,
      text: this.settled.text + text,
      pieces: appended(this.settled.pieces, encode(text)),
      valueCount: this.settled.valueCount + countValues(rawMessages(chat).slice(1, end)) - 1,
    });
  }

  get content(): Content {
    const { text } = this.rest.json;
    const { offset, pieces } = this.settled;
    return offset === 0 ? text : [text.slice(0, offset), ...pieces, text.slice(offset)];
  }

  get text(): string {
    const { text } = this.rest.json;
    return text.slice(0, this.settled.offset) + this.settled.text + text.slice(this.settled.offset);
  }

  /** A reply or a result that is within its own limits may still take the file past one. */
  whyUnreadable(): string | undefined {
    const { text, value, problems } = this.rest.json;
    if (problems[0]) return `it could not be read again. ${problems[0].message.replace(/\.$/, '')}`;
    const bytes = this.settled.pieces.reduce((sum, { length }) => sum + length, Buffer.byteLength(text));
    if (bytes > MAX_MEGABYTES * 2 ** 20) return `the chat is larger than the limit of ${MAX_MEGABYTES} MB`;
    const isTooMany = bytes > MAX_VALUES && this.settled.valueCount + countValues(value!) > MAX_VALUES;
    return isTooMany ? `the chat holds more than the limit of ${MAX_VALUES / 1e6} million values` : undefined;
  }
}

function appended(pieces: readonly Uint8Array[], bytes: Uint8Array): Uint8Array[] {
  const last = pieces.at(-1);
  return last && last.length < PIECE_BYTES ? pieces.with(-1, Buffer.concat([last, bytes])) : [...pieces, bytes];
}

function countValues(value: Json): number {
  let count = 1;
  if (Array.isArray(value) || isObject(value)) for (const member of value.values()) count += countValues(member);
  return count;
}

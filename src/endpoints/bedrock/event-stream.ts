import { EventStreamCodec } from '@smithy/core/event-streams';
import { MAX_PAYLOAD, ServerSentEvents, type Framing } from '../../http/framing';

const LENGTH_BYTES = 4;
const decoder = new TextDecoder();
const codec = new EventStreamCodec(
  (bytes: Uint8Array) => decoder.decode(bytes),
  (text) => Buffer.from(text),
);

/**
 * Amazon's binary event stream. A frame's header names its event, so each payload is given as `{"NAME": …}`, which is
 * also how Amazon's clients show it. A reply that was not streamed is plain JSON.
 */
export class EventStream implements Framing {
  private text: Framing | undefined;
  private isBinary = false;
  private isDamaged = false;
  private chunks: Uint8Array[] = [];
  private received = 0;
  /** How many bytes it takes to go on: the next frame's length, or else the bytes that give it. */
  private needed = LENGTH_BYTES;

  get form(): Framing['form'] {
    return this.isBinary ? 'events' : this.text?.form;
  }

  get overflowed(): boolean {
    return this.text?.overflowed ?? this.needed > MAX_PAYLOAD;
  }

  push(bytes: Uint8Array): string[] {
    if (bytes.length === 0 || this.isDamaged) return [];
    // A frame starts with its length, whose first byte is zero below 16 MB. No text starts that way.
    this.isBinary ||= !this.text && bytes[0] === 0;
    if (!this.isBinary) return (this.text ??= new ServerSentEvents()).push(bytes);
    this.chunks.push(bytes);
    this.received += bytes.length;
    return this.received < this.needed ? [] : this.takeFrames();
  }

  end(): string[] {
    return this.text?.end() ?? [];
  }

  private takeFrames(): string[] {
    const bytes = Buffer.concat(this.chunks);
    const payloads: string[] = [];
    let start = 0;
    while (!this.isDamaged) {
      const left = bytes.length - start;
      this.needed = left < LENGTH_BYTES ? LENGTH_BYTES : bytes.readUInt32BE(start);
      if (left < this.needed) break;
      payloads.push(this.payloadOf(bytes.subarray(start, (start += this.needed))));
    }
    this.chunks = [bytes.subarray(start)];
    this.received = bytes.length - start;
    return payloads;
  }

  private payloadOf(frame: Uint8Array): string {
    try {
      const { headers, body } = codec.decode(frame);
      const text = decoder.decode(body) || '{}';
      const event = headers[':event-type']?.value;
      if (event) return `{${JSON.stringify(event)}:${text}}`;
      const kind = headers[':exception-type']?.value ?? headers[':error-code']?.value;
      const message = headers[':error-message']?.value ?? (JSON.parse(text) as { message?: unknown }).message;
      return JSON.stringify({ error: { error: kind, message } });
    } catch {
      this.isDamaged = true;
      return JSON.stringify({ error: 'a frame of the stream is damaged' });
    }
  }
}

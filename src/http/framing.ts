import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';

export const MAX_PAYLOAD = 32_000_000;
/** The last event of a Chat Completions stream. */
export const END_MARK = '[DONE]';

/** Cuts the bytes of one reply into its payloads, each a JSON text. The bytes may arrive cut anywhere. */
export interface Framing {
  /** `whole` if the server did not stream, and `undefined` until that is known. */
  readonly form: 'events' | 'whole' | undefined;
  /** One payload grew past what any reply needs. */
  readonly overflowed: boolean;
  /** The server has said that the stream is over. */
  readonly hasEndMark?: boolean;
  /** Gives the payloads that these bytes complete. */
  push(bytes: Uint8Array): string[];
  /** Gives what is left when the body ends. */
  end(): string[];
}

/** The data of each server-sent event, or the whole body if the server did not stream. */
export class ServerSentEvents implements Framing {
  /** Decided by the first character, since servers mislabel their content type. */
  form: Framing['form'];
  overflowed = false;
  hasEndMark = false;

  private whole = '';
  private readonly ready: string[] = [];
  private readonly decoder = new StringDecoder();
  private readonly parser = createParser({
    onEvent: ({ data }) => {
      const trimmed = data.trim();
      if (trimmed === END_MARK) this.hasEndMark = true;
      else if (trimmed) this.ready.push(data);
    },
    onError: ({ type }) => void (this.overflowed ||= type === 'max-buffer-size-exceeded'),
    maxBufferSize: MAX_PAYLOAD,
  });

  push(bytes: Uint8Array): string[] {
    return this.pushText(this.decoder.write(bytes));
  }

  /** Some servers end without the blank line that closes their last event. */
  end(): string[] {
    return this.form === 'whole' ? [this.whole] : this.pushText('\n\n');
  }

  private pushText(chunk: string): string[] {
    const text = this.form ? chunk : chunk.trimStart();
    if (text === '') return [];
    this.form ??= /^[:deir]/.test(text) ? 'events' : 'whole';
    if (this.form === 'events') this.parser.feed(text);
    else this.overflowed = (this.whole += text).length > MAX_PAYLOAD;
    return this.ready.splice(0);
  }
}

/** One payload on each line (NDJSON). A reply that was not streamed is a single line, unless a gateway laid it out. */
export class JsonLines implements Framing {
  form: Framing['form'];
  overflowed = false;

  private unfinished = '';
  private readonly decoder = new StringDecoder();

  push(bytes: Uint8Array): string[] {
    const text = this.decoder.write(bytes);
    this.unfinished += text;
    this.overflowed ||= this.unfinished.length > MAX_PAYLOAD;
    if (this.form === 'whole' || !text.includes('\n')) return [];
    this.form ??= /^\s*\{\r?\n/.test(this.unfinished) ? 'whole' : 'events';
    if (this.form === 'whole') return [];
    const lines = this.unfinished.split('\n');
    this.unfinished = lines.pop()!;
    return lines.filter((line) => line.trim() !== '');
  }

  end(): string[] {
    return this.form === 'whole' ? [this.unfinished] : this.push(Buffer.from('\n'));
  }
}

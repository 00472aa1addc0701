import { createParser } from 'eventsource-parser';

const MAX_PAYLOAD = 32_000_000;

/** Cuts a body into its JSON texts: the data of each server-sent event, or the whole if the server did not stream. */
export class PayloadSplitter {
  /** Decided by the first character, since servers mislabel their content type. */
  form: 'events' | 'whole' | undefined;
  /** One payload grew past what any reply needs. */
  overflowed = false;

  private whole = '';
  private readonly ready: string[] = [];
  private readonly parser = createParser({
    onEvent: ({ data }) => void (data.trim() && data.trim() !== '[DONE]' && this.ready.push(data)),
    onError: ({ type }) => void (this.overflowed ||= type === 'max-buffer-size-exceeded'),
    maxBufferSize: MAX_PAYLOAD,
  });

  push(chunk: string): string[] {
    const text = this.form ? chunk : chunk.trimStart();
    if (text === '') return [];
    this.form ??= /^[:deir]/.test(text) ? 'events' : 'whole';
    if (this.form === 'events') this.parser.feed(text);
    else this.overflowed = (this.whole += text).length > MAX_PAYLOAD;
    return this.ready.splice(0);
  }

  /** Some servers end without the blank line that closes their last event. */
  end(): string[] {
    return this.form === 'whole' ? [this.whole] : this.push('\n\n');
  }
}

import type { LlamaModel } from './library';

/** No character takes more tokens than this, so a longer run that is not valid UTF-8 never will be. */
const MOST_BYTES_IN_CHARACTER = 4;

/** Turns a model's tokens into text that can be shown: whole characters, and nothing from a stop sequence on. */
export class ReplyText {
  /** Whether the text has reached one of the stop sequences. */
  isStopped = false;
  private undecoded: number[] = [];
  /** The end of the text, which may turn out to be the start of a stop sequence. */
  private held = '';

  constructor(
    private readonly model: Pick<LlamaModel, 'detokenize'>,
    private previous: number[],
    private readonly stops: readonly string[],
  ) {}

  push(token: number): string {
    this.undecoded.push(token);
    const decoded = this.decode();
    if (decoded.endsWith('\uFFFD') && this.undecoded.length < MOST_BYTES_IN_CHARACTER * 2) return '';
    [this.previous, this.undecoded] = [this.undecoded, []];

    const text = this.held + decoded;
    const stopAt = Math.min(...this.stops.map((stop) => text.indexOf(stop)).filter((at) => at >= 0));
    this.isStopped = stopAt < Infinity;
    let end = 0;
    while (end < Math.min(stopAt, text.length) && (this.isStopped || !this.mayBeginStop(text.slice(end)))) end++;
    this.held = this.isStopped ? '' : text.slice(end);
    return text.slice(0, end);
  }

  /** What is still held when the model stops writing. */
  rest(): string {
    return this.held + this.decode();
  }

  private decode(): string {
    return this.model.detokenize(this.undecoded, true, this.previous);
  }

  private mayBeginStop(text: string): boolean {
    return this.stops.some((stop) => stop.startsWith(text));
  }
}

import { readCalls, type TakesText, type WrittenCall } from './calls';
import { markersOf, type OutputFormat, type Section } from './formats';

type Prose = 'content' | 'plan' | 'reasoning';

export type OutputEvent = { type: 'text'; kind: Prose; text: string } | { type: 'call'; call: WrittenCall };

/** Splits a model's raw output at its markers. The result is the same however the text is cut. */
export class OutputReader {
  readonly prose: Record<Prose, string> = { content: '', plan: '', reasoning: '' };
  readonly calls: WrittenCall[] = [];

  private readonly markers: Map<string, Section>;
  private readonly longest: number;
  private section: Section = 'content';
  private opener = '';
  /** The end of the input, which may be the start of a marker. */
  private held = '';
  /** White space that is kept only if more prose of its section follows. */
  private gap = '';
  private atStart: boolean;
  private body = '';
  /** Known from the body's first character. Quotes pair up only in JSON. */
  private isJson: boolean | undefined;
  private inString = false;
  private events: OutputEvent[] = [];

  /** A prompt may end inside a thought or a call, or in the middle of an answer that the model `continues`. */
  constructor(
    format: OutputFormat,
    prompt = '',
    continues = false,
    private readonly takesText: TakesText = () => true,
  ) {
    this.markers = markersOf(format);
    this.longest = Math.max(...[...this.markers.keys()].map((marker) => marker.length));
    this.atStart = !continues;
    const tail = prompt.slice(-2 * this.longest).trimEnd();
    for (const [marker, section] of this.markers) {
      if (section !== 'end' && !continues && tail.endsWith(marker)) [this.opener, this.section] = [marker, section];
    }
  }

  get isThinking(): boolean {
    return this.section === 'plan' || this.section === 'reasoning';
  }

  push(chunk: string): OutputEvent[] {
    this.scan(this.held + chunk, false);
    return this.events.splice(0);
  }

  end(): OutputEvent[] {
    this.scan(this.held, true);
    this.closeCalls('');
    return this.events.splice(0);
  }

  private scan(input: string, isLast: boolean): void {
    const stops = /[<["\\]/g;
    let at = 0;
    while (at < input.length && this.section !== 'end') {
      stops.lastIndex = at;
      const stop = stops.exec(input)?.index ?? input.length;
      this.add(input.slice(at, stop));
      const used = stop === input.length ? 0 : this.readStop(input.slice(stop, stop + this.longest), isLast);
      at = stop + used;
      if (used === 0) break;
    }
    this.held = this.section === 'end' ? '' : input.slice(at);
  }

  /** Gives the number of characters used, or 0 to wait for more. */
  private readStop(ahead: string, isLast: boolean): number {
    // A marker in an argument's string is that argument's text.
    if (this.inString && ahead[0] === '\\') return ahead.length < 2 && !isLast ? 0 : this.add(ahead.slice(0, 2));
    if (this.section === 'calls' && this.isJson && ahead[0] === '"') this.inString = !this.inString;
    if (this.inString) return this.add(ahead[0]!);
    for (const [marker, section] of this.markers) {
      if (!marker.startsWith(ahead.slice(0, marker.length)) || !this.counts(marker, section)) continue;
      if (ahead.length < marker.length) return isLast ? this.add(ahead[0]!) : 0;
      const wasCall = this.section === 'calls';
      this.closeCalls(section === 'content' ? marker : '');
      // What looked like a call may turn out to be prose, which then keeps its spaces.
      if (section !== 'calls' && !(wasCall && section === 'content')) [this.gap, this.atStart] = ['', true];
      [this.opener, this.section] = [marker, section];
      return marker.length;
    }
    return this.add(ahead[0]!);
  }

  /** `<think>` and `<tool_call>` are ordinary text to many tokenizers, so a model may also write about them. */
  private counts(marker: string, section: Section): boolean {
    if (this.section === 'reasoning') return section === 'end' || /think/i.test(marker);
    if (marker === '<think>') return this.prose.content === '' && this.atStart;
    if (marker === '</tool_call>') return this.section === 'calls';
    return marker !== '</think>';
  }

  private add(text: string): number {
    if (this.section === 'calls') {
      if (text.trim()) this.isJson ??= this.opener !== '<tool_call>' || /^\s*[[{]/.test(text);
      this.body += text;
    } else if (this.section !== 'end') {
      this.addProse(this.section, text);
    }
    return text.length;
  }

  private addProse(kind: Prose, text: string): void {
    const solid = text.trimEnd();
    if (solid === '') {
      this.gap += text;
      return;
    }
    const separator = this.prose[kind] === '' ? '' : '\n';
    const added = this.atStart ? separator + solid.trimStart() : this.gap + solid;
    [this.gap, this.atStart] = [text.slice(solid.length), false];
    this.prose[kind] += added;
    this.events.push({ type: 'text', kind, text: added });
  }

  private closeCalls(closer: string): void {
    if (this.section !== 'calls') return;
    const { calls, rest } = readCalls(this.body, this.takesText);
    for (const call of calls) {
      this.calls.push(call);
      this.events.push({ type: 'call', call });
    }
    if (calls.length > 0) [this.gap, this.atStart] = ['', true];
    // What names no tool is not lost: it stays in the answer, markers and all.
    if (calls.length > 0) this.addProse('content', rest);
    else if (!/^\s*(?:\[\s*\]\s*)?$/.test(rest)) this.addProse('content', this.opener + this.body + closer);
    [this.section, this.body, this.inString, this.isJson] = ['content', '', false, undefined];
  }
}

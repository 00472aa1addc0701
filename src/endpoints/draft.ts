import { mediaPart } from '../chat/media';
import { readArguments } from '../chat/messages';
import type { Passage } from '../chat/types';
import { asObject, toJson, type Json, type JsonLike } from '../json/value';
import type { Labels } from '../outgoing/labels';
import type { Target } from '../profiles/types';
import { reportedCitations, tagReply, type VendorCite } from './reply-tags';
import { sealSignatures } from './signatures';
import { TurnOrder } from './turn-order';
import type { Fragment, Reply, ReplyCall } from './types';

type Kind = Passage['kind'];

/** Far more than any model writes in one reply. */
export const MAX_CHARACTERS = 16_000_000;

/** A reply as it arrives. Readers write to it what a server sent, unchecked; it keeps only what has the right type. */
export class ReplyDraft {
  /** A stream that ends without one was cut. */
  finish: Reply['finish'] | undefined;
  /** The server's reason, when it says that generation failed. */
  error: string | undefined;
  /** Why a reply that the server calls good is not, in whole sentences. */
  flaw: string | undefined;
  /** The provider's reason for a refusal. */
  explanation: string | undefined;
  /** Characters kept so far. */
  size = 0;
  readonly signatures = new Map<string, JsonLike>();

  private readonly blocks: JsonLike[] = [];
  private readonly order = new TurnOrder();
  private model: string | undefined;
  private inputTokens: number | undefined;
  private outputTokens: number | undefined;
  private readonly texts: Record<Kind, string> = { reasoning: '', plan: '', content: '' };
  private readonly cites: Record<Kind, VendorCite[]> = { reasoning: [], plan: [], content: [] };
  private readonly calls: ReplyCall[] = [];
  private readonly media: Json[] = [];
  private readonly hostedCalls: Json[] = [];
  private readonly events: Fragment[] = [];
  /** How much of the prefix the server has repeated so far. */
  private repeated = 0;

  constructor(
    private readonly labels: Labels,
    private prefix = '',
  ) {}

  addText(kind: Kind, fragment: unknown): void {
    if (typeof fragment !== 'string') return;
    const text = kind === 'content' && this.prefix ? this.afterPrefix(fragment) : fragment;
    if (text === '') return;
    this.texts[kind] += text;
    if (kind === 'content') this.order.addText(text.length);
    this.size += text.length;
    const last = this.events.at(-1);
    if (last?.type === 'text' && last.kind === kind) last.text += text;
    else this.events.push({ type: 'text', kind, text });
  }

  lengthOf(kind: Kind): number {
    return this.texts[kind].length;
  }

  /** An opaque item, such as signed thinking, that goes back at this place in the turn. The reader may still fill it. */
  addBlock(block: JsonLike): void {
    this.size += 100;
    this.order.add('block');
    this.blocks.push(block);
    this.signatures.set('blocks', this.blocks);
  }

  /** An image or a file that the model made, as a `data:` URL. */
  addMedia(url: string | undefined, name?: string): void {
    if (!url) return;
    this.size += url.length;
    this.media.push(mediaPart(url, name));
  }

  /** Notes, for people to read, a call that the provider ran itself. What must go back to the model is a block. */
  addHostedCall(name: unknown, argumentsJson: string | undefined): void {
    this.size += 100 + (argumentsJson?.length ?? 0);
    if (typeof name === 'string') this.hostedCalls.push(toJson({ name, arguments: readArguments(argumentsJson) }));
  }

  hasHostedCall(name: string): boolean {
    return this.hostedCalls.some((call) => asObject(call)?.get('name') === name);
  }

  /** Gives the new call's index. */
  openCall(): number {
    this.order.add('call');
    this.size += 100;
    return this.calls.push({ id: undefined, name: '', arguments: '' }) - 1;
  }

  callAt(index: number): Readonly<ReplyCall> {
    return this.calls[index]!;
  }

  /** An empty id or name never overwrites one that came before. */
  addToCall(index: number, { id, name, arguments: more }: { id?: unknown; name?: unknown; arguments?: unknown }): void {
    const call = this.calls[index]!;
    if (typeof id === 'string' && id) call.id = id;
    if (typeof name === 'string' && name !== call.name) call.name += name;
    const text = typeof more === 'string' ? more : '';
    call.arguments += text;
    this.size += text.length;
    const last = this.events.at(-1);
    const shown = last?.type === 'call-fragment' && last.index === index && this.events.pop() ? last.arguments : '';
    this.events.push({ type: 'call-fragment', index, name: call.name, arguments: shown + text });
  }

  cite(kind: Kind, cite: VendorCite): void {
    this.size += 100;
    this.cites[kind].push(cite);
  }

  setModel(model: unknown): void {
    if (typeof model === 'string' && model) this.model = model;
  }

  setUsage(input: unknown, output: unknown): void {
    if (typeof input === 'number') this.inputTokens = input;
    if (typeof output === 'number') this.outputTokens = output;
  }

  /** What there is to show since the last call. Neighbouring fragments come as one. */
  takeEvents(): Fragment[] {
    return this.events.splice(0);
  }

  toReply(target: Target): Reply {
    const { calls, finish = 'stop', inputTokens, outputTokens } = this;
    const tagged = (kind: Kind): string =>
      this.texts[kind] && tagReply(this.texts[kind], this.cites[kind], this.labels);
    if (this.order.stored) this.signatures.set('order', this.order.stored);
    const hasUsage = inputTokens !== undefined || outputTokens !== undefined;
    const citations = reportedCitations(this.texts.content, this.cites.content, this.labels);
    return {
      content: this.prefix.slice(0, this.repeated) + tagged('content'),
      plan: tagged('plan'),
      reasoning: tagged('reasoning'),
      calls,
      ...(this.media.length > 0 && { media: this.media }),
      ...(citations.length > 0 && { citations }),
      ...(this.hostedCalls.length > 0 && { hostedCalls: this.hostedCalls }),
      // Gemini says "stop" after its calls.
      finish: finish !== 'stop' && finish !== 'tool_calls' ? finish : calls.length > 0 ? 'tool_calls' : 'stop',
      ...(this.explanation && { explanation: this.explanation }),
      model: this.model ?? target.model,
      usage: hasUsage ? { inputTokens: inputTokens ?? 0, outputTokens: outputTokens ?? 0 } : undefined,
      signatures: sealSignatures(this.signatures, target),
    };
  }

  /** Some servers repeat the prefix before they continue it, so text is held back while it still matches the prefix. */
  private afterPrefix(fragment: string): string {
    const { prefix, repeated } = this;
    const rest = prefix.slice(repeated);
    if (fragment.length < rest.length && rest.startsWith(fragment)) {
      this.repeated += fragment.length;
      return '';
    }
    this.prefix = '';
    return fragment.startsWith(rest) ? fragment.slice(rest.length) : prefix.slice(0, repeated) + fragment;
  }
}

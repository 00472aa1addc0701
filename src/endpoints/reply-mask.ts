import type { Tool } from '../chat/types';
import type { Mask, Masked } from '../trust/mask';
import type { Fragment, Reply } from './types';

/** Masks the secrets that a server repeats in one reply, even when they are cut across its fragments. */
export class ReplyMask {
  /** The end of a text or a call that may begin a secret, by the text's kind or the call's index. */
  private readonly held = new Map<string | number, Fragment>();

  constructor(private readonly mask: Mask) {}

  /** What can be shown of these fragments now. */
  show(fragments: Fragment[]): Fragment[] {
    if (this.mask.spellings.length === 0) return fragments;
    const shown: Fragment[] = [];
    for (const fragment of fragments) {
      const place = fragment.type === 'text' ? fragment.kind : fragment.index;
      const text = this.mask.text(this.resume(place, shown) + textOf(fragment)).value;
      const safe = this.safeLength(text);
      if (safe < text.length) this.held.set(place, this.withText(fragment, text.slice(safe)));
      if (safe > 0 || fragment.type !== 'text') shown.push(this.withText(fragment, text.slice(0, safe)));
    }
    return shown;
  }

  /** What was held back. It is for a whole reply only, since one that broke off may end inside a secret. */
  rest(): Fragment[] {
    return [...this.held.values()];
  }

  /** The reply as it may be stored. A declared tool's name comes from the file, so it stays even if it holds the key. */
  whole(reply: Reply, tools: readonly Tool[] = []): Masked<Reply> {
    const labels: string[] = [];
    if (this.mask.spellings.length === 0) return { value: reply, labels };
    const noted = <Value>(masked: Masked<Value>): Value => {
      labels.push(...masked.labels);
      return masked.value;
    };
    const mask = (text: string): string => noted(this.mask.text(text));
    const value = {
      ...reply,
      content: mask(reply.content),
      plan: mask(reply.plan),
      reasoning: mask(reply.reasoning),
      calls: reply.calls.map((call) => {
        const args = mask(call.arguments);
        return {
          ...call,
          id: call.id && mask(call.id),
          name: tools.some(({ name }) => name === call.name) ? call.name : mask(call.name),
          arguments: args,
          ...(args !== call.arguments && { unmaskedArguments: call.arguments }),
        };
      }),
      citations: reply.citations?.map((citation) => noted(this.mask.json(citation))),
      hostedCalls: reply.hostedCalls?.map((call) => noted(this.mask.json(call))),
      explanation: reply.explanation && mask(reply.explanation),
      model: reply.model && mask(reply.model),
      // These may hold the model's thinking as it came.
      signatures: reply.signatures && noted(this.mask.json(reply.signatures)),
    };
    return { value, labels };
  }

  /**
   * Gives the text that was held back for this key. Once another kind of text begins, the earlier kind has ended; the
   * fragments of calls may alternate.
   */
  private resume(place: string | number, shown: Fragment[]): string {
    let text = '';
    for (const [other, fragment] of this.held) {
      if (other === place) text = textOf(fragment);
      else if (fragment.type === 'text') shown.push(fragment);
      else continue;
      this.held.delete(other);
    }
    return text;
  }

  /** The length of the text without an end that may begin a secret. */
  private safeLength(text: string): number {
    let safe = text.length;
    for (const spelling of this.mask.spellings) {
      let at = text.indexOf(spelling[0]!, text.length - spelling.length + 1);
      while (at >= 0 && !spelling.startsWith(text.slice(at))) at = text.indexOf(spelling[0]!, at + 1);
      if (at >= 0) safe = Math.min(safe, at);
    }
    return safe;
  }

  private withText(fragment: Fragment, text: string): Fragment {
    return fragment.type === 'text'
      ? { type: 'text', kind: fragment.kind, text }
      : { type: 'call-fragment', index: fragment.index, name: this.mask.text(fragment.name).value, arguments: text };
  }
}

function textOf(fragment: Fragment): string {
  return fragment.type === 'text' ? fragment.text : fragment.arguments;
}

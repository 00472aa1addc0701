import { createHash } from 'node:crypto';
import { printJson } from '../../json/print';
import type { JsonLike } from '../../json/value';
import type { Adjustments } from '../../outgoing/adjustments';
import type { OutgoingAnswer } from '../../outgoing/types';
import type { Target } from '../../profiles/types';
import { ownSignature } from '../signatures';

/**
 * A running hash of what a request has said so far. From Claude 5.1 on, a thinking block is refused once the system
 * text, the tools or an earlier message has changed, and chat files are there to be edited.
 */
export class History {
  private readonly hash = createHash('sha256');

  add(value: JsonLike): void {
    this.hash.update(printJson(value));
  }

  /** Whether the thinking of the message that comes next has to be left out. If so, that is reported. */
  outdates(message: OutgoingAnswer, target: Target, adjustments: Adjustments): boolean {
    const after = ownSignature(message, target, 'after');
    if (!after || after === this.digest()) return false;
    adjustments.content(
      message.source.path,
      "The model's earlier thinking was left out: what came before it has changed, so Anthropic would refuse it.",
    );
    return true;
  }

  digest(): string {
    return this.hash.copy().digest('hex').slice(0, 16);
  }
}

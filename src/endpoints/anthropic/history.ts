import { createHash } from 'node:crypto';
import { printJson } from '../../json/print';
import type { JsonLike } from '../../json/value';

/**
 * A running hash of what a request has said so far. From Claude 5.1 on, a thinking block is refused once the system
 * text, the tools or an earlier message has changed, and chat files are there to be edited.
 */
export class History {
  private readonly hash = createHash('sha256');

  add(value: JsonLike): void {
    this.hash.update(printJson(value));
  }

  digest(): string {
    return this.hash.copy().digest('hex').slice(0, 16);
  }
}

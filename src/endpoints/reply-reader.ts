import { problem } from '../common/result';
import type { Framing } from '../http/framing';
import { saysBusy } from '../http/retry';
import type { Fault } from '../http/types';
import { MAX_CHARACTERS, ReplyDraft } from './draft';
import type { FailureWriter } from './failures';
import type { ModelRequest, PayloadReader } from './protocol';
import type { Failure } from './types';

/** Reads the reply to one request from its bytes, streamed or whole. It does not know where they come from. */
export class ReplyReader {
  readonly draft: ReplyDraft;
  /** Set if the failure is only that the server was too busy to begin. */
  earlyFault: Fault | undefined;
  private readonly read: PayloadReader;

  constructor(
    request: ModelRequest,
    private readonly framing: Framing,
    private readonly failures: FailureWriter,
  ) {
    this.draft = new ReplyDraft(request.labels, request.prefix);
    this.read = request.reader(this.draft);
  }

  get hasBegun(): boolean {
    return this.framing.form !== undefined;
  }

  push(bytes: Uint8Array): Failure | undefined {
    return this.take(this.framing.push(bytes));
  }

  /** Unless this gives a failure, the draft holds a whole reply. */
  end(): Failure | undefined {
    const failure = this.take(this.framing.end());
    if (this.framing.form === 'whole' || failure?.kind === 'refused' || this.draft.flaw) return failure;
    if (!failure && !this.draft.finish && this.framing.hasEndMark) this.read.atEndMark?.();
    // An event that cannot be read at the very end is one that was cut, which matters only if the reply is not whole.
    return this.draft.finish ? undefined : this.failures.cut();
  }

  private notingBusy(failure: Failure, said: string): Failure {
    if (this.draft.size === 0 && saysBusy(said)) this.earlyFault = { kind: 'busy', body: said };
    return failure;
  }

  private take(payloads: string[]): Failure | undefined {
    const { draft, framing, failures } = this;
    const isWhole = framing.form === 'whole';
    for (const text of payloads) {
      try {
        const payload = JSON.parse(text) as object;
        const failure = failures.inPayload(payload);
        if (failure) return this.notingBusy(failure, text);
        this.read(payload, text);
      } catch {
        return failures.unreadable(text, isWhole);
      }
      if (draft.flaw) return problem('limit', draft.flaw);
      if (draft.error) return this.notingBusy(failures.midReply(draft.error), draft.error);
      if (isWhole && !draft.finish) return failures.unreadable(text, true);
    }
    const isTooLong = framing.overflowed || draft.size > MAX_CHARACTERS;
    return isTooLong ? failures.tooLong(`${MAX_CHARACTERS / 1e6} million characters`) : undefined;
  }
}

import { finalAnswer } from '../../chat/progress';
import type { Chat, Passage } from '../../chat/types';
import { isReported } from '../../citations/reported';
import { citationsOf } from '../../citations/resolve';
import { sourceText, sourceTitle } from '../../citations/source-text';
import { citedSources, supportOf } from '../../citations/support';
import { TagReader } from '../../citations/tags';
import { printAsText } from '../../json/print';
import type { RunEvent } from '../../run/types';
import { describeCall } from '../../testing/transcript';
import { abridge, printProgress } from '../terminal';

const LABELS: Record<Passage['kind'], string> = { reasoning: 'Reasoning: ', plan: 'Plan: ', content: '' };

/** Shows a run as it goes: what the model says on `out`, and all the rest on stderr. */
export class RunPrinter {
  private streaming: { kind: Passage['kind']; tags: TagReader; to: NodeJS.WritableStream } | undefined;
  private readonly notes = new Set<string>();

  constructor(private readonly out: NodeJS.WritableStream) {}

  print(event: RunEvent): void {
    if (event.type === 'text') return this.stream(event.kind, event.text);
    if (event.type === 'call-fragment') return;
    this.endStream();
    if (event.type === 'note') this.note(event.message);
    else if (event.type === 'retry')
      printProgress(`Trying again in ${Math.ceil(event.delayMs / 1000)} s: ${event.reason}`);
    else if (event.type === 'call-started') printProgress(`→ ${abridge(describeCall(event.call))}`);
    else if (event.type === 'call-finished')
      printProgress(`← ${event.call.name}: ${abridge(printAsText(event.result))}`);
    else if (event.type === 'end' && event.outcome.status === 'answered') this.listCitations(event.chat);
  }

  /** Each request of a run repeats its notes. */
  note(message: string): void {
    if (!this.notes.has(message)) printProgress(`Note: ${message}`);
    this.notes.add(message);
  }

  private stream(kind: Passage['kind'], text: string): void {
    if (this.streaming?.kind !== kind) {
      this.endStream();
      this.streaming = { kind, tags: new TagReader(), to: kind === 'content' ? this.out : process.stderr };
      this.streaming.to.write(LABELS[kind]);
    }
    this.streaming.to.write(this.streaming.tags.push(text));
  }

  private endStream(): void {
    this.streaming?.to.write(`${this.streaming.tags.end()}\n`);
    this.streaming = undefined;
  }

  private listCitations(chat: Chat): void {
    const answer = finalAnswer(chat);
    const citations = citationsOf(chat, answer ? [answer] : []).filter(({ passage }) => passage.kind === 'content');
    const lines = citations.flatMap((citation, i) => [
      `[${i + 1}] "${abridge(citation.text, 80)}" (${supportOf(citation)})`,
      ...citedSources(citation).map((source) => {
        const { text, webPage } = sourceText(source);
        const line = `    ${abridge(`${sourceTitle(source) ?? `Document ${source.item}`}: ${text}`, 110)}`;
        return webPage && isReported(source) ? `${line}\n    ${webPage.href}` : line;
      }),
    ]);
    if (lines.length > 0) this.out.write(`\n${lines.join('\n')}\n`);
  }
}

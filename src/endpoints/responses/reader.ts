import { printJson } from '../../json/print';
import { asObject, toJson, type Json, type JsonLike } from '../../json/value';
import type { ReplyDraft } from '../draft';
import { annotatedSpans, type Annotation } from '../openai/annotations';
import type { PayloadReader } from '../protocol';
import { argumentsText, listOf, MODEL_FAILED } from '../wire';
import {
  BETWEEN_MESSAGES,
  blockOf,
  callSignature,
  hostedCallOf,
  imageOf,
  isOtherClientCall,
  messageMark,
} from './turn';

interface Response {
  model?: unknown;
  status?: unknown;
  output?: Item[] | null;
  usage?: { input_tokens?: unknown; output_tokens?: unknown } | null;
  incomplete_details?: { reason?: unknown } | null;
  error?: { message?: unknown } | null;
}

interface StreamEvent {
  type?: unknown;
  output_index?: unknown;
  item_id?: unknown;
  summary_index?: unknown;
  delta?: unknown;
  item?: Item | null;
  response?: Response | null;
  /** Of an error. */
  message?: unknown;
}

interface Item {
  type?: unknown;
  id?: unknown;
  phase?: unknown;
  content?: ContentPart[] | null;
  summary?: ContentPart[] | null;
  call_id?: unknown;
  name?: unknown;
  namespace?: unknown;
  arguments?: unknown;
}

interface ContentPart {
  text?: unknown;
  refusal?: unknown;
  annotations?: Annotation[] | null;
}

/** How much of one output item has been read. */
interface Progress {
  isDone: boolean;
  /** Whether its text or arguments came in fragments, which the whole item then repeats. */
  hasStreamed: boolean;
  phase?: unknown;
  /** Where its text starts in the draft's. */
  start?: number;
  /** Its index among the draft's calls. */
  call?: number;
  /** The part of the reasoning that the last fragment belonged to. */
  thought?: unknown;
}

export function readResponse(draft: ReplyDraft): PayloadReader {
  const reader = new ResponseReader(draft);
  return (payload: StreamEvent & Response, text) => {
    if (typeof payload.type === 'string') reader.readEvent(payload, text);
    else if (payload.output !== undefined) reader.readEnd(payload, text, []);
  };
}

class ResponseReader {
  /** By `output_index`, or by id for a server that sends none. Copilot gives an item a new id in each event. */
  private readonly items = new Map<unknown, Progress>();
  private readonly signedCalls: Json[] = [];
  private hasRefused = false;

  constructor(private readonly draft: ReplyDraft) {}

  readEvent(event: StreamEvent, text: string): void {
    const { type, delta, item, response } = event;
    const progress = (): Progress => this.progressOf(event.output_index ?? event.item_id ?? item?.id ?? item?.call_id);
    switch (type) {
      case 'response.output_item.added':
        return this.open(progress(), item ?? {});
      case 'response.refusal.delta':
        this.hasRefused = true;
        return this.addText(progress(), delta);
      case 'response.output_text.delta':
        return this.addText(progress(), delta);
      case 'response.reasoning_summary_text.delta':
      case 'response.reasoning_text.delta':
        return this.addThought(progress(), event.summary_index ?? 'content', delta);
      case 'response.function_call_arguments.delta':
        return this.addArguments(progress(), delta);
      case 'response.output_item.done':
        return this.close(progress(), item ?? {}, text, ['item']);
      case 'response.completed':
      case 'response.incomplete':
      case 'response.failed':
        return this.readEnd({ status: type.slice('response.'.length), ...response }, text, ['response']);
      case 'error':
        this.draft.error = typeof event.message === 'string' ? event.message : MODEL_FAILED;
    }
  }

  /** `at` is where the response is in the payload. */
  readEnd(
    { model, status, output, usage, incomplete_details: cut, error }: Response,
    text: string,
    at: string[],
  ): void {
    const { draft } = this;
    // A stream's last event repeats the items, or may list none. It counts only for those that were left unfinished.
    const streamed = [...this.items.values()];
    listOf(output).forEach((item, i) => {
      const isMissing = streamed.length === 0 || (i >= streamed.length && this.items.has(0));
      const progress = isMissing ? this.progressOf(i) : streamed[i];
      if (progress) this.close(progress, item, text, [...at, 'output', i]);
    });
    draft.setModel(model);
    draft.setUsage(usage?.input_tokens, usage?.output_tokens);
    if (status === 'failed' || status === 'cancelled')
      draft.error = typeof error?.message === 'string' ? error.message : MODEL_FAILED;
    else if (this.hasRefused || cut?.reason === 'content_filter') draft.finish = 'content_filter';
    else if (status === 'incomplete') draft.finish = 'length';
    else if (status !== 'in_progress' && status !== 'queued') draft.finish = 'stop';
  }

  private progressOf(key: unknown): Progress {
    if (!this.items.has(key)) this.items.set(key, { isDone: false, hasStreamed: false });
    return this.items.get(key)!;
  }

  private open(progress: Progress, { type, phase, call_id: id, name, namespace }: Item): void {
    progress.phase = phase;
    if (type !== 'function_call') return;
    const call = (progress.call ??= this.draft.openCall());
    this.draft.addToCall(call, { id, name });
    this.signedCalls[call] = callSignature(namespace);
    if (namespace) this.draft.signatures.set('calls', this.signedCalls);
  }

  private close(progress: Progress, item: Item, text: string, path: (string | number)[]): void {
    if (progress.isDone) return;
    progress.isDone = true;
    const isWhole = !progress.hasStreamed;
    this.open(progress, item);
    if (item.type === 'function_call') {
      if (isWhole) this.addArguments(progress, argumentsText(item.arguments, text, [...path, 'arguments']));
    } else if (item.type === 'message') {
      for (const part of isWhole ? listOf(item.content) : []) {
        this.addText(progress, part.text ?? part.refusal);
        this.hasRefused ||= Boolean(part.refusal);
      }
      this.cite(listOf(item.content), progress.start ?? 0);
    } else {
      const thoughts = isWhole && item.type === 'reasoning' ? [...listOf(item.summary), ...listOf(item.content)] : [];
      thoughts.forEach((part, i) => this.addThought(progress, i, part.text));
      this.keep(item);
    }
  }

  private cite(parts: ContentPart[], messageStart: number): void {
    let at = messageStart;
    for (const { text, annotations } of parts) {
      if (typeof text !== 'string') continue;
      for (const { start, end, reports } of annotatedSpans(text, listOf(annotations)))
        this.draft.cite('content', { form: 'range', start: at + start, end: at + end, ids: reports });
      at += text.length;
    }
  }

  private keep(item: Item): void {
    const written = asObject(toJson(item as JsonLike))!;
    const block = blockOf(written);
    if (block) this.draft.addBlock(block);
    const call = hostedCallOf(written);
    if (call) this.draft.addHostedCall(call.name, printJson(call.arguments));
    this.draft.addMedia(imageOf(written));
    if (isOtherClientCall(written))
      this.draft.flaw = `The model made a ${JSON.stringify(item.type)}, which Chatfile cannot answer. Declare that tool as a function.`;
  }

  private addText(progress: Progress, fragment: unknown): void {
    if (typeof fragment !== 'string' || fragment === '') return;
    if (!progress.hasStreamed) {
      const followsText = this.draft.lengthOf('content') > 0;
      const mark = messageMark(progress.phase, followsText);
      if (mark) this.draft.addBlock(mark);
      if (followsText) this.draft.addText('content', BETWEEN_MESSAGES);
      progress.start = this.draft.lengthOf('content');
    }
    progress.hasStreamed = true;
    this.draft.addText('content', fragment);
  }

  private addThought(progress: Progress, part: unknown, fragment: unknown): void {
    if (typeof fragment !== 'string' || fragment === '') return;
    if (progress.thought !== part && this.draft.lengthOf('reasoning') > 0) this.draft.addText('reasoning', '\n\n');
    progress.thought = part;
    progress.hasStreamed = true;
    this.draft.addText('reasoning', fragment);
  }

  private addArguments(progress: Progress, fragment: unknown): void {
    if (!fragment) return;
    progress.hasStreamed = true;
    this.draft.addToCall((progress.call ??= this.draft.openCall()), { arguments: fragment });
  }
}

import { writeReports } from '../../citations/reported';
import { valueAt } from '../../json/path';
import {
  asString,
  isObject,
  toJson,
  toJsonObject,
  toPlain,
  type Json,
  type JsonLike,
  type JsonObject,
} from '../../json/value';
import { listAt, quoted, type Notes } from '../importer';
import { annotatedSpans, type Annotation, type ReportedSpan } from '../openai/annotations';
import { TurnOrder } from '../turn-order';
import { listOf } from '../wire';
import { BETWEEN_MESSAGES, blockOf, callSignature, messageMark } from './turn';

/** Reasoning, text and calls are items of their own there, and one message here. `maker` is who may have them back. */
export function messagesOfItems(items: JsonObject[], maker: string, notes: Notes): JsonObject[] {
  const messages: JsonObject[] = [];
  let turn = new Turn(maker, notes);
  const add = (...others: JsonObject[]): void => {
    messages.push(...turn.toMessages(), ...others);
    turn = new Turn(maker, notes);
  };
  for (const item of items) {
    const type = asString(item.get('type')) ?? (item.has('role') ? 'message' : 'item_reference');
    if (type === 'function_call_output') {
      add(toJsonObject({ role: 'tool', tool_call_id: item.get('call_id'), content: contentOf(item.get('output')) }));
    } else if (type === 'item_reference') {
      notes.add('An item that is stored on the server ("item_reference") was left out.');
    } else if (type === 'message' && item.get('role') !== 'assistant') {
      add(toJsonObject({ role: item.get('role'), content: contentOf(item.get('content')) }));
    } else if (type === 'message') {
      turn.addMessage(item);
    } else if (type === 'function_call') {
      turn.addCall(item);
    } else if (type !== 'additional_tools') {
      turn.addOther(item);
    }
  }
  add();
  return messages;
}

/** Gathers the items of one turn of the model's. */
class Turn {
  private text = '';
  private readonly spans: ReportedSpan[] = [];
  private readonly thoughts: string[] = [];
  private readonly calls: JsonLike[] = [];
  private readonly signedCalls: Json[] = [];
  private readonly blocks: JsonObject[] = [];
  private readonly order = new TurnOrder();

  constructor(
    private readonly maker: string,
    private readonly notes: Notes,
  ) {}

  addMessage(item: JsonObject): void {
    const parts = listAt(item, 'content');
    const texts = parts.map((part) => asString(valueAt(part, ['text']) ?? valueAt(part, ['refusal']) ?? part));
    if (texts.includes(undefined)) this.notes.add("A part of an assistant's message that is not text was left out.");
    if (!texts.some(Boolean)) return;
    this.addBlock(messageMark(item.get('phase'), this.text !== ''));
    const before = this.text.length;
    if (before > 0) this.text += BETWEEN_MESSAGES;
    texts.forEach((text = '', i) => {
      const at = this.text.length;
      const annotations = listOf(toPlain(listAt(parts[i], 'annotations')) as Annotation[]);
      for (const span of annotatedSpans(text, annotations))
        this.spans.push({ ...span, start: at + span.start, end: at + span.end });
      this.text += text;
    });
    this.order.addText(this.text.length - before);
  }

  addCall(item: JsonObject): void {
    const called = { name: item.get('name'), arguments: item.get('arguments') };
    this.calls.push({ id: item.get('call_id'), type: 'function', function: called });
    this.signedCalls.push(callSignature(item.get('namespace')));
    this.order.add('call');
  }

  addOther(item: JsonObject): void {
    const block = blockOf(item);
    this.addBlock(block);
    if (item.get('type') !== 'reasoning') {
      const kind = quoted([asString(item.get('type'))!]);
      return void this.notes.add(
        `An item of the kind ${kind} ${block ? 'is not shown, and goes back only to the same model' : 'was left out'}.`,
      );
    }
    if (!block) this.notes.add('Reasoning that is stored on the server cannot be sent back.');
    const parts = [...listAt(item, 'summary'), ...listAt(item, 'content')];
    this.thoughts.push(...parts.flatMap((part) => asString(valueAt(part, ['text'])) || []));
  }

  toMessages(): JsonObject[] {
    const { text, calls, blocks, thoughts } = this;
    const saysSomething = text !== '' || calls.length > 0;
    if (!saysSomething && blocks.length > 0) this.notes.add('A turn with no text and no call is not sent back.');
    if (!saysSomething && thoughts.length === 0) return [];
    const signed = {
      blocks: blocks.length > 0 ? blocks : undefined,
      order: this.order.stored,
      calls: this.signedCalls.some(Boolean) ? this.signedCalls : undefined,
    };
    const message = toJsonObject({
      role: 'assistant',
      reasoning_content: thoughts.join('\n\n') || undefined,
      content: text || undefined,
      tool_calls: calls.length > 0 ? calls : undefined,
      citations: this.spans.length > 0 ? writeReports(text, this.spans) : undefined,
      meta: (signed.blocks ?? signed.calls) && { signatures: { for: this.maker, ...signed } },
    });
    return [message];
  }

  private addBlock(block: JsonObject | undefined): void {
    if (!block) return;
    this.blocks.push(block);
    this.order.add('block');
  }
}

function contentOf(content: Json = ''): Json {
  if (!Array.isArray(content)) return content;
  const parts = content.map((part) => (isObject(part) ? partOf(part) : part));
  return (parts.length === 1 ? valueAt(parts[0], ['text']) : undefined) ?? parts;
}

/** A part in the spelling of Chat Completions, where that has one. */
function partOf(part: JsonObject): Json {
  const field = (key: string): Json | undefined => part.get(key) ?? undefined;
  const [text, url] = [field('text'), field('image_url')];
  if (text !== undefined) return toJson({ type: 'text', text });
  if (url !== undefined) return toJson({ type: 'image_url', image_url: { url, detail: field('detail') } });
  const file = { file_id: field('file_id'), filename: field('filename'), file_data: field('file_data') };
  return field('type') === 'input_file' && !field('file_url') ? toJson({ type: 'file', file }) : part;
}

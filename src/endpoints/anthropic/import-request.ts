import { parseValue } from '../../json/parse';
import { valueAt } from '../../json/path';
import type { Span } from '../../citations/tags';
import { writeTags } from '../../citations/write-tags';
import {
  asArray,
  asNumber,
  asObject,
  asString,
  isObject,
  toJson,
  toJsonObject,
  type Json,
  type JsonObject,
} from '../../json/value';
import { namedChoice, noteOtherKeys, quoted, type Notes } from '../importer';
import { TurnOrder } from '../turn-order';

const OWN_BLOCKS = /^(?:tool_use|tool_result|redacted_thinking|server_tool_use)$/;

const typeOf = (block: Json | undefined): string => asString(valueAt(block, ['type'])) ?? '';
const textIn = (block: Json, key = 'text'): string => asString(valueAt(block, [key])) ?? '';

export function isAnthropic(root: JsonObject): boolean {
  if (!root.has('messages') && !root.has('tools')) return false;
  const messages = asArray(root.get('messages')) ?? [];
  const isOwnBlock = (block: Json): boolean =>
    OWN_BLOCKS.test(typeOf(block)) ||
    (typeOf(block) === 'document' && isObject(valueAt(block, ['source']))) ||
    (typeof valueAt(block, ['thinking']) === 'string' && valueAt(block, ['signature']) !== undefined);
  return (
    root.has('anthropic_version') ||
    (root.has('system') && root.has('max_tokens')) ||
    /^(?:auto|any|tool|none)$/.test(typeOf(root.get('tool_choice'))) ||
    (asArray(root.get('tools')) ?? []).some((tool) => valueAt(tool, ['input_schema']) !== undefined) ||
    messages.some((one) => valueAt(one, ['role']) !== 'tool' && asArray(valueAt(one, ['content']))?.some(isOwnBlock))
  );
}

/** Takes the calls, results and documents out of Anthropic's blocks. The system text and the tools have been read. */
export function fromAnthropic(request: JsonObject, notes: Notes): JsonObject {
  const model = asString(request.get('model')) ?? '';
  const root = new Map([...(model.startsWith('claude') ? toJsonObject({ endpoint: 'anthropic' }) : []), ...request]);
  const blocks = new BlockReader(model, [...(asArray(root.get('documents')) ?? [])], notes);
  root.set(
    'messages',
    (asArray(root.get('messages')) as JsonObject[] | undefined)?.flatMap((message) => blocks.read(message)) ?? [],
  );
  if (blocks.documents.length > 0) root.set('documents', blocks.documents);
  if (blocks.asksForCitations) root.set('enable_citations', true);

  const choice = root.get('tool_choice');
  if (typeOf(choice) === 'tool') root.set('tool_choice', namedChoice(choice));
  else if (/^(?:auto|any|none)$/.test(typeOf(choice))) root.set('tool_choice', typeOf(choice));
  if (valueAt(choice, ['disable_parallel_tool_use']) === true) root.set('parallel_tool_calls', false);
  const user = valueAt(root, ['metadata', 'user_id']);
  if (user && root.delete('metadata')) root.set('user', user);
  if (root.delete('anthropic_version')) notes.add('"anthropic_version" was left out.');
  return root;
}

class BlockReader {
  asksForCitations = false;
  /** For each of Anthropic's documents, its place among ours. A PDF stays in its message, and has none. */
  private readonly places: (number | undefined)[] = [];
  private readonly toolNames = new Map<Json | undefined, Json | undefined>();

  constructor(
    private readonly model: string,
    readonly documents: Json[],
    private readonly notes: Notes,
  ) {}

  read(message: JsonObject): JsonObject[] {
    const blocks = asArray(message.get('content'));
    if (!blocks || message.get('role') === 'tool') return [message];
    if (blocks.some((block) => valueAt(block, ['cache_control'])))
      this.notes.add('A block\'s "cache_control" was left out.');
    const rest = new Map(message);
    rest.delete('content');
    if (message.get('role') === 'assistant') return [new Map([...rest, ...this.answer(blocks)])];
    const results = blocks.filter((block) => typeOf(block) === 'tool_result').map((block) => this.result(block));
    const parts = blocks.flatMap((block) => (typeOf(block) === 'tool_result' ? [] : this.part(block)));
    return parts.length === 0 ? results : [...results, rest.set('content', contentOf(parts))];
  }

  private answer(blocks: Json[]): JsonObject {
    let [text, reasoning] = ['', ''];
    const [spans, calls, signed]: [Span[], Json[], Json[]] = [[], [], []];
    const order = new TurnOrder();
    for (const block of blocks) {
      const type = typeOf(block);
      if (type === 'text') {
        const start = text.length;
        text += textIn(block);
        order.addText(text.length - start);
        spans.push({ start, end: text.length, refs: this.citedBy(block) });
      } else if (type === 'tool_use') {
        const [id, name, input] = ['id', 'name', 'input'].map((key) => valueAt(block, [key]));
        this.toolNames.set(id, name);
        order.add('call');
        calls.push(toJson({ id, type: 'function', function: { name, arguments: input ?? {} } }));
      } else if (type === 'thinking' || type === 'redacted_thinking') {
        reasoning += textIn(block, 'thinking');
        order.add('block');
        signed.push(block);
      } else {
        this.notes.add(`An assistant's ${quoted([type])} block was left out.`);
      }
    }
    return toJsonObject({
      reasoning_content: reasoning || undefined,
      content: writeTags(text, spans) || (calls.length > 0 ? undefined : ''),
      tool_calls: calls.length > 0 ? calls : undefined,
      meta:
        signed.length > 0
          ? { signatures: { for: `anthropic:${this.model}`, blocks: signed, order: order.stored } }
          : undefined,
    });
  }

  private citedBy(block: Json): Span['refs'] {
    return (asArray(valueAt(block, ['citations'])) ?? []).flatMap((citation) => {
      const item = this.places[asNumber(valueAt(citation, ['document_index'])) ?? -1];
      if (item === undefined) this.notes.add(`A citation of the kind ${quoted([typeOf(citation)])} was left out.`);
      return item === undefined ? [] : { group: 0, item };
    });
  }

  private result(block: Json): JsonObject {
    const id = valueAt(block, ['tool_use_id']);
    const written = valueAt(block, ['content']) ?? '';
    const items = asArray(written)?.map((part) => (typeOf(part) === 'search_result' ? this.found(part) : plain(part)));
    const content = items ? contentOf(items) : written;
    const isUnmarkedError =
      valueAt(block, ['is_error']) === true && !asObject(parseValue(asString(content) ?? ''))?.has('error');
    const name = this.toolNames.get(id);
    return toJsonObject({
      role: 'tool',
      tool_call_id: id,
      name,
      content: isUnmarkedError ? { error: content } : content,
    });
  }

  private found(block: Json): Json {
    this.asksForCitations ||= valueAt(block, ['citations', 'enabled']) === true;
    const text = (asArray(valueAt(block, ['content'])) ?? []).map((part) => textIn(part)).join('\n');
    return toJson({ title: valueAt(block, ['title']), source: valueAt(block, ['source']), text });
  }

  private part(block: Json): Json[] {
    if (!isObject(block) || typeOf(block) !== 'document') return [plain(block)];
    const source = block.get('source');
    const content = valueAt(source, ['data']) ?? valueAt(source, ['content']);
    const isText = /^(?:text|content)$/.test(typeOf(source));
    this.places.push(isText ? this.documents.length : undefined);
    if (!isText) return [plain(block)];
    this.asksForCitations ||= valueAt(block, ['citations', 'enabled']) === true;
    noteOtherKeys(
      block,
      ['type', 'source', 'title', 'context', 'citations', 'cache_control'],
      "A document's",
      this.notes,
    );
    const text =
      asArray(content)
        ?.map((part) => textIn(part))
        .join('\n') ??
      content ??
      '';
    const [title, context] = [block.get('title') ?? undefined, block.get('context') ?? undefined];
    this.documents.push((title ?? context) ? toJson({ title, context, text }) : text);
    return [];
  }
}

function plain(block: Json): Json {
  return isObject(block) ? new Map([...block].filter(([key]) => key !== 'cache_control')) : block;
}

function contentOf(parts: Json[]): Json {
  return parts.length === 1 && typeOf(parts[0]) === 'text' ? textIn(parts[0]!) : parts;
}

import { parseValue } from '../../json/parse';
import { valueAt } from '../../json/path';
import { writeReports, type SourceReport } from '../../citations/reported';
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
  toPlain,
  type Json,
  type JsonObject,
} from '../../json/value';
import { namedChoice, noteOtherKeys, type Notes } from '../importer';
import { TurnOrder } from '../turn-order';
import { citedId, isHostedCall, type Citation } from './blocks';

const OWN_BLOCKS = /^(?:tool_use|tool_result|redacted_thinking|server_tool_use|mcp_tool_use)$/;
/** Anthropic dates its own tools, as in `web_search_20250305`. */
const OWN_TOOL = /_20\d{6}$/;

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
    (asArray(root.get('tools')) ?? []).some(
      (tool) => valueAt(tool, ['input_schema']) !== undefined || OWN_TOOL.test(typeOf(tool)),
    ) ||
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
    const rest = new Map(message);
    rest.delete('content');
    if (message.get('role') === 'assistant') return [new Map([...rest, ...this.answer(blocks)])];
    const results = blocks.filter((block) => typeOf(block) === 'tool_result').map((block) => this.result(block));
    const parts = blocks.flatMap((block) => (typeOf(block) === 'tool_result' ? [] : this.part(block)));
    return parts.length === 0 ? results : [...results, rest.set('content', contentOf(parts))];
  }

  private answer(blocks: Json[]): JsonObject {
    let [text, reasoning] = ['', ''];
    const [spans, calls, signed]: [(Span & { reports: SourceReport[] })[], Json[], Json[]] = [[], [], []];
    const [hostedCalls, callers]: [Json[], Json[]] = [[], []];
    const order = new TurnOrder();
    for (const block of blocks) {
      const type = typeOf(block);
      if (type === 'text') {
        const start = text.length;
        text += textIn(block);
        order.addText(text.length - start);
        spans.push({ start, end: text.length, ...this.citedBy(block) });
      } else if (type === 'tool_use') {
        const [id, name, input] = ['id', 'name', 'input'].map((key) => valueAt(block, [key]));
        this.toolNames.set(id, name);
        order.add('call');
        const caller = valueAt(block, ['caller']) ?? null;
        callers.push(typeOf(caller) === 'direct' ? null : caller);
        calls.push(toJson({ id, type: 'function', function: { name, arguments: input ?? {} } }));
      } else {
        if (isHostedCall(type))
          hostedCalls.push(toJson({ name: valueAt(block, ['name']), arguments: valueAt(block, ['input']) }));
        reasoning += textIn(block, 'thinking');
        order.add('block');
        signed.push(block);
      }
    }
    const citations = writeReports(text, spans);
    const signatures = {
      for: `anthropic:${this.model}`,
      blocks: signed,
      order: order.stored,
      callers: callers.some(Boolean) ? callers : undefined,
    };
    const meta = { hosted_calls: hostedCalls.length > 0 ? hostedCalls : undefined, signatures };
    return toJsonObject({
      reasoning_content: reasoning || undefined,
      content: writeTags(text, spans) || (calls.length > 0 ? undefined : ''),
      tool_calls: calls.length > 0 ? calls : undefined,
      citations: citations.length > 0 ? citations : undefined,
      cache_control: blocks.map(cacheMarkOn).findLast(Boolean),
      meta: signed.length > 0 || signatures.callers ? meta : undefined,
    });
  }

  /** A citation of anything but one of our documents keeps its own account of the source. */
  private citedBy(block: Json): { refs: Span['refs']; reports: SourceReport[] } {
    const [refs, reports]: [Span['refs'], SourceReport[]] = [[], []];
    for (const citation of (asArray(valueAt(block, ['citations'])) ?? []).filter(isObject)) {
      const item = this.places[asNumber(citation.get('document_index')) ?? -1];
      if (item === undefined) reports.push(citedId(toPlain(citation) as Citation));
      else refs.push({ group: 0, item });
    }
    return { refs, reports };
  }

  private result(block: Json): JsonObject {
    const id = valueAt(block, ['tool_use_id']);
    const written = valueAt(block, ['content']) ?? '';
    const items = asArray(written)?.map((part) => (typeOf(part) === 'search_result' ? this.found(part) : part));
    for (const item of items ?? []) if (typeOf(item) === 'document') this.places.push(undefined);
    const content = items ? contentOf(items) : written;
    const isUnmarkedError =
      valueAt(block, ['is_error']) === true && !asObject(parseValue(asString(content) ?? ''))?.has('error');
    const name = this.toolNames.get(id);
    return toJsonObject({
      role: 'tool',
      tool_call_id: id,
      name,
      content: isUnmarkedError ? { error: content } : content,
      cache_control: cacheMarkOn(block),
    });
  }

  private found(block: Json): Json {
    this.asksForCitations ||= valueAt(block, ['citations', 'enabled']) === true;
    const text = (asArray(valueAt(block, ['content'])) ?? []).map((part) => textIn(part)).join('\n');
    return toJson({ title: valueAt(block, ['title']), source: valueAt(block, ['source']), text });
  }

  private part(block: Json): Json[] {
    if (!isObject(block) || typeOf(block) !== 'document') return [block];
    const source = block.get('source');
    const content = valueAt(source, ['data']) ?? valueAt(source, ['content']);
    const isText = /^(?:text|content)$/.test(typeOf(source));
    this.places.push(isText ? this.documents.length : undefined);
    if (!isText) return [block];
    this.asksForCitations ||= valueAt(block, ['citations', 'enabled']) === true;
    noteOtherKeys(block, ['type', 'source', 'title', 'context', 'citations'], "A document's", this.notes);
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

function cacheMarkOn(block: Json): Json | undefined {
  return valueAt(block, ['cache_control']) ?? undefined;
}

function contentOf(parts: Json[]): Json {
  return parts.length === 1 && typeOf(parts[0]) === 'text' && !cacheMarkOn(parts[0]!) ? textIn(parts[0]!) : parts;
}

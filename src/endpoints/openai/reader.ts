import type { Passage } from '../../chat/types';
import type { JsonLike } from '../../json/value';
import type { Outgoing } from '../../outgoing/types';
import type { ReplyDraft } from '../draft';
import type { PayloadReader } from '../protocol';
import type { Reply } from '../types';
import { argumentsText, listOf, MODEL_FAILED } from '../wire';
import { annotatedSpans, numberedSpans, type Annotation, type SearchResults } from './annotations';
import { callMatcher, isWholeJson, type CallFragment } from './call-matcher';
import { truncationOf } from './truncation';

interface Completion extends SearchResults {
  model?: unknown;
  system_fingerprint?: unknown;
  usage?: Usage | null;
  choices?: Choice[] | null;
}

interface Usage {
  prompt_tokens?: unknown;
  completion_tokens?: unknown;
  total_tokens?: unknown;
}

interface Choice {
  index?: unknown;
  delta?: Delta | null;
  message?: Delta | null;
  finish_reason?: unknown;
  /** OpenRouter's. */
  native_finish_reason?: unknown;
}

interface Delta {
  content?: Content;
  refusal?: unknown;
  annotations?: Annotation[] | null;
  /** OpenRouter's. */
  images?: { image_url?: { url?: string } | null }[] | null;
  reasoning?: unknown;
  reasoning_content?: unknown;
  reasoning_details?: Detail[] | null;
  tool_calls?: CallFragment[] | null;
  extra_content?: { google?: { thought?: unknown; thought_signature?: unknown } | null } | null;
}

type Content = string | Chunk[] | null;

/** Mistral's. */
interface Chunk {
  text?: unknown;
  thinking?: Content;
  signature?: unknown;
  reference_ids?: unknown;
}

/** OpenRouter's. */
type Detail = Record<string, JsonLike>;

const THOUGHT = '<thought>';
const THOUGHT_END = '</thought>';

const FINISH = new Map<unknown, Reply['finish']>([
  ['length', 'length'],
  ['model_length', 'length'],
  ['max_tokens', 'length'],
  ['max_output_tokens', 'length'],
  ['content_filter', 'content_filter'],
]);

/** The last is DeepSeek's. */
const FAILED = new Set<unknown>(['error', 'abort', 'insufficient_system_resource']);

export function readCompletion(draft: ReplyDraft, outgoing: Outgoing): PayloadReader {
  const callOf = callMatcher(draft);
  const details: Detail[] = [];
  const signedCalls: JsonLike[] = [];
  const annotations: Annotation[] = [];
  const found: SearchResults = {};
  let said = '';
  let isFirstChoice = true;
  let lastCall: number | undefined;
  let isInThought = false;
  let hasRefused = false;

  /** Gemini writes a summary of its thoughts into the content, flagged and between tags. Gives the rest. */
  const afterThought = (content: string, isFlagged: boolean): string => {
    const opens = isFlagged && content.startsWith(THOUGHT);
    if (!opens && !isInThought) return content;
    const close = content.indexOf(THOUGHT_END);
    isInThought = close < 0 && isFlagged;
    if (close < 0 && !isFlagged) return content;
    draft.addText('reasoning', content.slice(opens ? THOUGHT.length : 0, close < 0 ? undefined : close));
    return close < 0 ? '' : content.slice(close + THOUGHT_END.length);
  };

  const readCalls = (fragments: Delta['tool_calls'], at: number, key: 'delta' | 'message', text: string): void => {
    listOf(fragments).forEach((fragment, i) => {
      const index = key === 'message' ? draft.openCall() : callOf(fragment);
      lastCall = index;
      const path = ['choices', at, key, 'tool_calls', i, 'function', 'arguments'];
      const args = argumentsText(fragment.function?.arguments, text, path);
      draft.addToCall(index, { id: fragment.id, name: fragment.function?.name, arguments: args });
      if (!fragment.extra_content) return;
      while (signedCalls.length < index) signedCalls.push(null);
      signedCalls[index] = fragment.extra_content;
      draft.signatures.set('calls', signedCalls);
    });
  };

  const readDetail = (detail: Detail): void => {
    addDetail(details, detail);
    if (detail.signature || detail.data) draft.signatures.set('reasoning_details', details);
  };

  const finish = (choice: Choice): void => {
    const spans = [...annotatedSpans(said, annotations.splice(0)), ...(draft.finish ? [] : numberedSpans(said, found))];
    for (const { start, end, reports } of spans) draft.cite('content', { form: 'range', start, end, ids: reports });
    readFinish(draft, choice);
    // OpenAI ends a refusal with "stop", as it does an answer.
    if (hasRefused && draft.finish) draft.finish = 'content_filter';
  };

  // Snowflake and some gateways give no reason for the end. Nothing at all, or half a call, is still a cut reply.
  const atEndMark = (): void => {
    const args = lastCall === undefined ? undefined : draft.callAt(lastCall).arguments;
    if (args === undefined ? draft.lengthOf('content') > 0 : args === '' || isWholeJson(args)) finish({});
  };

  const read = (payload: Completion, text: string): void => {
    const { model, usage, choices, system_fingerprint: server } = payload;
    if (payload.citations) found.citations = payload.citations;
    if (payload.search_results) found.search_results = payload.search_results;
    draft.setModel(model);
    if (usage) draft.setUsage(usage.prompt_tokens, outputTokens(usage));
    if (usage && server === 'fp_ollama') draft.flaw = truncationOf(outgoing, usage.prompt_tokens);
    // With `n` above 1, the first choice is the reply.
    const at = Array.isArray(choices) ? choices.findIndex(isFirst) : -1;
    if (at < 0) return;
    const choice = choices![at]!;
    const key = isWhole(choice, isFirstChoice) ? 'message' : 'delta';
    isFirstChoice = false;
    const delta = choice[key] ?? {};
    const { content } = delta;
    const google = delta.extra_content?.google;
    draft.addText('reasoning', delta.reasoning_content || delta.reasoning);
    if (typeof content !== 'string') readContent(draft, 'content', content);
    else if (content) draft.addText('content', afterThought(content, google?.thought === true));
    if (typeof content === 'string') said += content;
    draft.addText('content', delta.refusal);
    hasRefused ||= Boolean(delta.refusal);
    if (delta.tool_calls) readCalls(delta.tool_calls, at, key, text);
    if (delta.reasoning_details) listOf(delta.reasoning_details).forEach(readDetail);
    if (typeof google?.thought_signature === 'string')
      draft.signatures.set('extra_content', { google: { thought_signature: google.thought_signature } });
    if (delta.annotations) annotations.push(...listOf(delta.annotations));
    if (delta.images) for (const image of listOf(delta.images)) draft.addMedia(image.image_url?.url);
    const hasEnded = (typeof choice.finish_reason === 'string' && choice.finish_reason) || key === 'message';
    if (hasEnded) finish(choice);
  };
  return Object.assign(read, { atEndMark });
}

/** Perplexity gives both keys: an empty `delta` in a whole reply, and the text so far as `message` in a stream. */
function isWhole({ delta, message, finish_reason: reason }: Choice, isFirstChoice: boolean): boolean {
  return !delta || Boolean(isFirstChoice && message && reason);
}

function isFirst(choice: Choice | null): boolean {
  return typeof choice === 'object' && choice !== null && !choice.index;
}

/** Gemini counts its thinking only in the total. */
function outputTokens({ prompt_tokens: input, completion_tokens: output, total_tokens: total }: Usage): unknown {
  const rest = typeof total === 'number' && typeof input === 'number' ? total - input : 0;
  return rest > (typeof output === 'number' ? output : 0) ? rest : output;
}

function readFinish(draft: ReplyDraft, { finish_reason: written, native_finish_reason: native }: Choice): void {
  // Gemini adds its own reason after a colon.
  const [reason, cause] = typeof written === 'string' ? written.split(': ') : [];
  if (reason === 'function_call_filter') draft.error = cause ?? reason;
  // OpenRouter says "tool_calls" of a call that the token limit cut, and gives the real reason beside it.
  else if (!FAILED.has(reason)) draft.finish = FINISH.get(reason) ?? FINISH.get(String(native).toLowerCase()) ?? 'stop';
  else draft.error = typeof native === 'string' ? `${MODEL_FAILED} (${native})` : MODEL_FAILED;
}

function readContent(draft: ReplyDraft, kind: Passage['kind'], content: Content | undefined): void {
  if (typeof content === 'string') return draft.addText(kind, content);
  for (const { text, thinking, signature, reference_ids: ids } of listOf(content)) {
    draft.addText(kind, text);
    if (Array.isArray(ids)) draft.cite(kind, { form: 'point', at: draft.lengthOf(kind), ids: ids.map(String) });
    if (!thinking) continue;
    readContent(draft, 'reasoning', thinking);
    if (typeof signature === 'string' && signature) draft.signatures.set('thinking', signature);
    else if (!draft.signatures.has('thinking')) draft.signatures.set('thinking', true);
  }
}

/** A detail's text comes in fragments, and its signature with the last. */
function addDetail(details: Detail[], detail: Detail): void {
  const last = details.at(-1);
  if (!last || detail.data || last.signature || last.type !== detail.type || last.index !== detail.index) {
    return void details.push(detail);
  }
  for (const key of ['text', 'summary', 'signature']) {
    const [before, more] = [last[key], detail[key]];
    if (typeof more === 'string') last[key] = (typeof before === 'string' ? before : '') + more;
  }
}

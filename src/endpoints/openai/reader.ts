import type { Passage } from '../../chat/types';
import type { JsonLike } from '../../json/value';
import type { ReplyDraft } from '../draft';
import type { PayloadReader } from '../protocol';
import type { Reply } from '../types';
import { argumentsText, listOf } from '../wire';

interface Completion {
  model?: unknown;
  usage?: { prompt_tokens?: unknown; completion_tokens?: unknown } | null;
  choices?: { index?: unknown; finish_reason?: unknown; delta?: Delta | null; message?: Delta | null }[] | null;
}

interface Delta {
  content?: Content;
  refusal?: unknown;
  reasoning?: unknown;
  reasoning_content?: unknown;
  reasoning_details?: Detail[] | null;
  tool_calls?: CallFragment[] | null;
  extra_content?: JsonLike;
}

type Content = string | Chunk[] | null;

/** Mistral's. */
interface Chunk {
  text?: unknown;
  thinking?: Content;
  signature?: unknown;
  reference_ids?: unknown;
}

interface CallFragment {
  index?: unknown;
  id?: unknown;
  function?: { name?: unknown; arguments?: unknown } | null;
  extra_content?: JsonLike;
}

/** OpenRouter's. */
type Detail = Record<string, JsonLike>;

const FINISH = new Map<unknown, Reply['finish']>([
  ['length', 'length'],
  ['model_length', 'length'],
  ['max_tokens', 'length'],
  ['content_filter', 'content_filter'],
]);

export function readCompletion(draft: ReplyDraft): PayloadReader {
  const callOf = callMatcher(draft);
  const details: Detail[] = [];
  const signedCalls: JsonLike[] = [];
  return ({ model, usage, choices }: Completion, text) => {
    draft.setModel(model);
    draft.setUsage(usage?.prompt_tokens, usage?.completion_tokens);
    // With `n` above 1, the first choice is the reply.
    const at = listOf(choices).findIndex(({ index }) => !index);
    const choice = choices?.[at];
    if (!choice) return;
    const key = choice.delta ? 'delta' : 'message';
    const delta = choice[key] ?? {};
    draft.addText('reasoning', delta.reasoning_content || delta.reasoning);
    readContent(draft, 'content', delta.content);
    draft.addText('content', delta.refusal);
    listOf(delta.tool_calls).forEach((fragment, i) => {
      const index = key === 'message' ? draft.openCall() : callOf(fragment);
      const path = ['choices', at, key, 'tool_calls', i, 'function', 'arguments'];
      const args = argumentsText(fragment.function?.arguments, text, path);
      draft.addToCall(index, { id: fragment.id, name: fragment.function?.name, arguments: args });
      if (!fragment.extra_content) return;
      while (signedCalls.length < index) signedCalls.push(null);
      signedCalls[index] = fragment.extra_content;
      draft.signatures.set('calls', signedCalls);
    });
    if (delta.extra_content) draft.signatures.set('extra_content', delta.extra_content);
    for (const detail of listOf(delta.reasoning_details)) {
      addDetail(details, detail);
      if (detail.signature || detail.data) draft.signatures.set('reasoning_details', details);
    }
    // Gemini adds its own reason after a colon.
    const [reason, cause] = typeof choice.finish_reason === 'string' ? choice.finish_reason.split(': ') : [];
    if (reason === 'error' || reason === 'abort') draft.error = 'the model failed while it was answering';
    else if (reason === 'function_call_filter') draft.error = cause ?? reason;
    else if (reason || key === 'message') draft.finish = FINISH.get(reason) ?? 'stop';
  };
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

/** Finds a fragment's call. Servers leave out `index`, start it at 1 or give every call 0, and blank or repeat `id`. */
function callMatcher(draft: ReplyDraft): (fragment: CallFragment) => number {
  const byIndex = new Map<unknown, number>();
  const byId = new Map<unknown, number>();
  let latest: number | undefined;
  return ({ index, id, function: more }) => {
    const hasIndex = typeof index === 'number';
    let call = hasIndex ? byIndex.get(index) : (byId.get(id) ?? latest);
    if (call !== undefined) {
      const known = draft.callAt(call);
      if (id && known.id && id !== known.id) call = byId.get(id) ?? (more?.name ? undefined : call);
      else if (more?.name && more.arguments && isWholeJson(known.arguments)) call = undefined;
    }
    latest = call ?? draft.openCall();
    if (hasIndex) byIndex.set(index, latest);
    if (id) byId.set(id, latest);
    return latest;
  };
}

function isWholeJson(text: string): boolean {
  try {
    return text.endsWith('}') && Boolean(JSON.parse(text));
  } catch {
    return false;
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

import { dataUrl } from '../../chat/media';
import type { SourceReport } from '../../citations/reported';
import { valueAt, type Path } from '../../json/path';
import { printJson } from '../../json/print';
import { asArray, asObject, asString, type Json, type JsonLike } from '../../json/value';
import type { ReplyDraft } from '../draft';
import type { PayloadReader } from '../protocol';
import type { Reply } from '../types';
import { argumentsText, listOf } from '../wire';

interface Response {
  candidates?: Candidate[] | null;
  promptFeedback?: { blockReason?: unknown } | null;
  usageMetadata?: Record<string, number | undefined> | null;
  modelVersion?: unknown;
}

interface Candidate {
  index?: unknown;
  content?: { parts?: Part[] | null } | null;
  finishReason?: unknown;
  finishMessage?: unknown;
  groundingMetadata?: Grounding | null;
}

interface Grounding {
  /** Each has one key, such as `web`, `maps` or `retrievedContext`. */
  groundingChunks?: Record<string, Chunk | undefined>[] | null;
  groundingSupports?: Support[] | null;
  webSearchQueries?: unknown[] | null;
}

interface Chunk {
  uri?: unknown;
  title?: unknown;
  text?: unknown;
  pageNumber?: unknown;
}

interface Part {
  text?: unknown;
  thought?: unknown;
  thoughtSignature?: string;
  functionCall?: Call | null;
  inlineData?: { mimeType?: string; data?: string } | null;
  executableCode?: { code?: unknown } | null;
  toolCall?: { toolType?: string; args?: unknown } | null;
}

interface Call {
  id?: unknown;
  name?: unknown;
  args?: unknown;
  /** Vertex's, when a request asks for arguments to be streamed. */
  partialArgs?: PartialArgument[] | null;
  willContinue?: unknown;
}

interface PartialArgument {
  jsonPath?: string;
  stringValue?: string;
  numberValue?: number;
  boolValue?: boolean;
}

interface Support {
  segment?: { startIndex?: number; endIndex?: number; text?: string } | null;
  groundingChunkIndices?: number[] | null;
}

const WEB_SEARCH = 'google_search_web';
const FILTERS = /SAFETY|RECITATION|BLOCKLIST|PROHIBITED_CONTENT|SPII|LANGUAGE|MODEL_ARMOR/;
const FINISH = new Map<unknown, Reply['finish']>([
  ['STOP', 'stop'],
  ['MAX_TOKENS', 'length'],
  ['CONTINUATION', 'length'],
]);

/** Each event of a stream has the form of a whole reply, and holds the parts that are new. */
export function readGemini(draft: ReplyDraft): PayloadReader {
  const readCall = callReader(draft);
  const readGrounding = groundingReader(draft);
  let answer = '';

  const readPart = (part: Part, payload: string, path: Path): void => {
    const { text, thought, thoughtSignature, functionCall } = part;
    if (functionCall) {
      if (thoughtSignature) draft.addBlock({ signs: 'call', thoughtSignature });
      readCall(functionCall, payload, [...path, 'functionCall', 'args']);
    } else if (typeof text !== 'string') {
      readOtherPart(draft, part);
    } else if (thought || text === '') {
      draft.addText('reasoning', text);
      if (thoughtSignature) draft.addBlock(part as JsonLike);
    } else {
      if (thoughtSignature) draft.addBlock({ signs: 'text', thoughtSignature });
      draft.addText('content', text);
      answer += text;
    }
  };

  const readResponse = (response: Response, payload: string, path: Path): void => {
    const candidates = listOf(response.candidates);
    const first = candidates.findIndex(({ index }) => !index);
    const candidate = candidates[first];
    listOf(candidate?.content?.parts).forEach((part, i) =>
      readPart(part, payload, [...path, 'candidates', first, 'content', 'parts', i]),
    );
    if (candidate?.groundingMetadata) readGrounding(candidate.groundingMetadata, answer);
    // Only Gemini 3 can show its searches as calls. Elsewhere, these queries are the only sign of one.
    const queries = candidate?.groundingMetadata?.webSearchQueries;
    if (queries?.length && !draft.hasHostedCall(WEB_SEARCH))
      draft.addHostedCall(WEB_SEARCH, JSON.stringify({ queries }));
    if (candidate?.finishReason) finish(draft, candidate);
    const blockReason = response.promptFeedback?.blockReason;
    if (typeof blockReason === 'string') {
      draft.finish = 'content_filter';
      draft.explanation = `The request was blocked: ${blockReason}`;
    }
    draft.setModel(response.modelVersion);
    const usage = response.usageMetadata;
    if (usage?.promptTokenCount !== undefined) {
      const input = usage.promptTokenCount + (usage.toolUsePromptTokenCount ?? 0);
      draft.setUsage(input, (usage.candidatesTokenCount ?? 0) + (usage.thoughtsTokenCount ?? 0));
    }
  };

  return (payload, text) => {
    // A stream that was asked for without `alt=sse` comes as one list.
    if (Array.isArray(payload)) payload.forEach((response: Response, i) => readResponse(response, text, [i]));
    else readResponse(payload, text, []);
  };
}

function readOtherPart(draft: ReplyDraft, part: Part): void {
  const { inlineData, executableCode, toolCall, thought, thoughtSignature } = part;
  if (inlineData && !thought) {
    if (thoughtSignature) draft.addBlock({ signs: 'media', thoughtSignature });
    return draft.addMedia(dataUrl(inlineData.mimeType, inlineData.data));
  }
  if (executableCode) draft.addHostedCall('code_execution', JSON.stringify({ code: executableCode.code }));
  if (toolCall) draft.addHostedCall(toolCall.toolType?.toLowerCase(), JSON.stringify(toolCall.args ?? {}));
  // What Google's own tools did goes back as it came.
  if (Object.keys(part).some((key) => key !== 'thought')) draft.addBlock(part as JsonLike);
}

/** A call usually comes whole. On Vertex it may come as values by JSON path, in parts that say `willContinue`. */
function callReader(draft: ReplyDraft): (call: Call, payload: string, path: Path) => void {
  let open: { index: number; args: Json } | undefined;
  return ({ id, name, args, partialArgs, willContinue }, payload, path) => {
    if (name || !open) {
      if (open) draft.addToCall(open.index, { arguments: printJson(open.args) });
      const index = draft.openCall();
      draft.addToCall(index, { id, name, arguments: argumentsText(args, payload, path) });
      open = args ? undefined : { index, args: new Map() };
    }
    if (!open) return;
    for (const { jsonPath = '', stringValue, numberValue, boolValue } of listOf(partialArgs)) {
      const place = stepsOf(jsonPath);
      const before = asString(valueAt(open.args, place)) ?? '';
      const value = stringValue === undefined ? (numberValue ?? boolValue ?? null) : before + stringValue;
      open.args = withMember(open.args, place, value);
    }
    if (willContinue) return;
    draft.addToCall(open.index, { arguments: printJson(open.args) });
    open = undefined;
  };
}

/** A copy of `root` with the value at the path. Lists and objects that are missing on the way are made. */
function withMember(root: Json | undefined, [step, ...rest]: Path, value: Json): Json {
  if (step === undefined) return value;
  const member = withMember(valueAt(root, [step]), rest, value);
  if (typeof step === 'string') return new Map(asObject(root)).set(step, member);
  return (asArray(root) ?? []).toSpliced(step, 1, member);
}

/** `$.stops[0]['street name']` has the steps `stops`, 0 and `street name`. */
function stepsOf(jsonPath: string): Path {
  const steps = jsonPath.matchAll(/\.([^.[]+)|\[(\d+)\]|\[['"](.*?)['"]\]/g);
  return Array.from(steps, ([, name, index, quotedName]) => name ?? quotedName ?? Number(index));
}

/** A stream gives each source once, and a citation counts all that came before. */
function groundingReader(draft: ReplyDraft): (grounding: Grounding, answer: string) => void {
  const sources: SourceReport[] = [];
  const seen = new Set<string>();
  return ({ groundingChunks, groundingSupports }, answer) => {
    const chunks = listOf(groundingChunks).map((chunk): SourceReport => {
      const { uri: url, title, text, pageNumber: page } = Object.values(chunk)[0] ?? {};
      return { type: chunk.retrievedContext ? 'file' : 'web', url, title, text, page };
    });
    // Some streams give the whole list again, with any new sources at its end.
    const repeats = JSON.stringify(chunks.slice(0, sources.length)) === JSON.stringify(sources);
    sources.push(...chunks.slice(repeats ? sources.length : 0));
    for (const support of listOf(groundingSupports)) {
      const ids = (support.groundingChunkIndices ?? []).flatMap((index) => sources[index] ?? []);
      // The offsets count bytes, and may be those within one part. Where they miss the quote, its nearest place is taken.
      const { startIndex = 0, endIndex = 0, text: quote } = support.segment ?? {};
      const bytes = Buffer.from(answer);
      const [start, end] = [bytes.toString('utf8', 0, startIndex).length, bytes.toString('utf8', 0, endIndex).length];
      const key = JSON.stringify(support);
      if (ids.length > 0 && !seen.has(key)) draft.cite('content', { form: 'quote', block: 0, start, end, quote, ids });
      seen.add(key);
    }
  };
}

function finish(draft: ReplyDraft, { finishReason, finishMessage }: Candidate): void {
  const reason = String(finishReason);
  if (reason === 'FINISH_REASON_UNSPECIFIED') return;
  draft.finish = FINISH.get(reason) ?? (FILTERS.test(reason) ? 'content_filter' : undefined);
  const explanation = typeof finishMessage === 'string' ? `${reason}: ${finishMessage}` : reason;
  if (draft.finish === 'content_filter') draft.explanation = explanation;
  // Every other reason, such as a malformed call, means that the model gave no usable answer.
  if (!draft.finish) draft.error = explanation;
}

import { applyChange, type ChatChange } from '../../chat/change';
import { readArguments } from '../../chat/messages';
import { readChat, withKeys } from '../../chat/read';
import type { Chat } from '../../chat/types';
import { citationsOf } from '../../citations/resolve';
import { ReplyDraft } from '../../endpoints/draft';
import type { Importer } from '../../endpoints/importer';
import { errorInPayload } from '../../endpoints/provider-error';
import { IMPORTERS } from '../../endpoints/registry';
import { changesForReply } from '../../endpoints/reply-changes';
import { buildRequest } from '../../endpoints/request';
import { END_MARK } from '../../http/framing';
import { valueAt } from '../../json/path';
import { printJson } from '../../json/print';
import { asString, isObject, toJson, toJsonObject, toPlain, type Json, type JsonObject } from '../../json/value';
import { nowhere, type Labels } from '../../outgoing/labels';
import { PROFILES } from '../../profiles/profiles';
import { profileOf, resolveTarget } from '../../profiles/target';
import type { Target } from '../../profiles/types';
import { Unconvertible, type Notes } from '../types';

/** Whether a value is a model's response, an event of one, or an error in its place. */
export function isResponse(value: Json): boolean {
  if (!isObject(value) || value.has('messages')) return false;
  return importersOf(value).length > 0 || Boolean(value.get('error')) || value.get('object') === 'error';
}

/** Whether a payload is an event of a stream that goes on, for the APIs whose events do not say so. */
export function isUnfinishedResponse(payload: Json): boolean {
  return isObject(payload) && importersOf(payload).some((importer) => importer.isUnfinished?.(payload));
}

function importersOf(payload: Json): Importer[] {
  return isObject(payload) ? IMPORTERS.filter((importer) => importer.isReply(payload)) : [];
}

/** Where dialects share a form of reply, its content decides, and then the chat's endpoint. */
function replyImporter(payloads: Json[], chat?: Chat): Importer | undefined {
  const candidates = importersOf(payloads.find((payload) => importersOf(payload).length > 0) ?? null);
  return (
    candidates.find((one) => one.isOwnDialect && payloads.some((payload) => one.isOwnDialect!(printJson(payload)))) ??
    candidates.find((one) => chat && speaksProtocol(chat, one)) ??
    candidates[0]
  );
}

/** Whether the chat names a built-in endpoint of the importer's protocol. */
function speaksProtocol({ endpoint }: Chat, importer: Importer): boolean {
  const profile = profileOf(endpoint ?? '');
  return profile?.baseUrl !== undefined && profile.protocol === PROFILES[importer.endpoint].protocol;
}

/** A response as a chat of its own. The sources that its citations quote become the documents. */
export function fromResponse(payloads: Json[], notes: Notes): JsonObject {
  const quotes = unlessMisshapen(() => replyImporter(payloads)?.quotedSources?.(payloads)) ?? new Map<string, Json>();
  const ids = [...quotes.keys()];
  if (quotes.size > 0) notes.add('The documents are the sources that the response quotes, not all that the model saw.');
  const chat = readChat(toJson({ messages: [], documents: quotes.size > 0 ? [...quotes.values()] : undefined }));
  const labels: Labels = {
    ofTag: (ref) => [ref],
    ofId(id) {
      // Mistral's number is kept, so that the citation finds its source once that is added.
      const item = quotes.size === 0 && /^\d+$/.test(id) ? Number(id) : ids.indexOf(id);
      return item < 0 ? nowhere(chat) : { group: 0, item };
    },
  };
  return changesForResponse(chat, payloads, notes, labels).reduce(applyChange, chat).root;
}

/** Makes a response the chat's next message, just as a run would have. */
export function changesForResponse(chat: Chat, written: Json[], notes: Notes, labels?: Labels): ChatChange[] {
  const importer = replyImporter(written, chat);
  if (!importer) {
    for (const payload of written.filter(isObject)) refuseError(errorInPayload(toPlain(payload) as object));
    throw new Unconvertible("These events are not those of a model's reply.");
  }
  const payloads = (importer.rewriteReply?.(written, notes) ?? written).filter((payload) => payload !== END_MARK);
  const model = payloads
    .map((one) =>
      asString(valueAt(one, ['model']) ?? valueAt(one, ['message', 'model']) ?? valueAt(one, ['response', 'model'])),
    )
    .find(Boolean);
  const target = targetOf(chat, importer, model);
  // Whatever the file says, a vendor that cites was shown the sources in its own way.
  const asked = !importer.quotedSources
    ? chat
    : withKeys(chat, toJsonObject({ grounding: 'native', enable_citations: true }));
  const built = buildRequest(asked, target);
  if (!built.ok) throw new Unconvertible(built.message);
  const request = built.value;

  const draft = new ReplyDraft(labels ?? request.labels, request.prefix);
  const read = request.reader(draft);
  for (const text of payloads.map(printJson)) {
    const payload = JSON.parse(text) as object;
    refuseError(unlessMisshapen(() => errorInPayload(payload) ?? (read(payload, text), draft.error)));
  }
  if (!draft.finish && written.includes(END_MARK)) read.atEndMark?.();
  if (!draft.finish) throw new Unconvertible('This response stops before its end. Paste all of it.');
  // Cohere does not name its model, and the endpoint's default would be a guess.
  const reply = { ...draft.toReply(target), model: model ?? chat.model };
  if (reply.finish === 'length') {
    const whole = reply.calls.filter((call) => call.arguments !== '' && readArguments(call.arguments));
    notes.add(
      `A token limit cut the response short${whole.length < reply.calls.length ? ', so its last call was left out' : ''}.`,
    );
    reply.calls = whole;
  }
  const changes = changesForReply(chat, reply);
  noteLostSources(changes.reduce(applyChange, chat), notes);
  for (const payload of payloads) importer.noteLosses?.(payload, notes);
  return changes;
}

/** Readers trust the types that their API documents, and throw on any other. A run reports that as an unreadable reply. */
function unlessMisshapen<Value>(read: () => Value): Value {
  try {
    return read();
  } catch {
    throw new Unconvertible('This response cannot be read: one of its values is missing, or has the wrong type.');
  }
}

function refuseError(error: string | undefined): void {
  if (error !== undefined) throw new Unconvertible(`This response is an error, not a message: ${error}`);
}

function targetOf(chat: Chat, importer: Importer, model: string | undefined): Target {
  const isOwn = speaksProtocol(chat, importer);
  // A reply may name a dated version of the model that was asked for, and signatures go by the name that was asked for.
  const isAsked = isOwn || model?.startsWith(`${chat.model}-`);
  const target = resolveTarget(chat, {
    endpoint: isOwn ? chat.endpoint : importer.endpoint,
    model: (isAsked && chat.model) || model,
  });
  if (!target.ok) throw new Unconvertible(target.message);
  // A run might choose another of the vendor's APIs for this chat, but the reply has come from this one.
  const profile = PROFILES[importer.endpoint];
  return target.value.profile.protocol === profile.protocol ? target.value : { ...target.value, profile };
}

function noteLostSources(chat: Chat, notes: Notes): void {
  const citations = citationsOf(chat, chat.messages.slice(-1));
  if (citations.some(({ targets }) => targets.some(({ source }) => !source))) {
    notes.add('A citation has no source here. Add the response to the chat that holds its documents and results.');
  }
}

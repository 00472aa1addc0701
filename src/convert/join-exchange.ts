// Adds one request and its reply to the conversation that they continue. Captured traffic and logs both go through here.
import { applyChange } from '../chat/change';
import { rawMessages, readChat, withMessages } from '../chat/read';
import type { Chat } from '../chat/types';
import type { Protocol } from '../endpoints/protocol';
import { END_MARK } from '../http/framing';
import { parseValue } from '../json/parse';
import { valueAt, withValueAt } from '../json/path';
import { asString, toJson, type Json, type JsonObject } from '../json/value';
import { dialogueOf, systemMessagesOf, type Continuation } from './conversations';
import { changesForResponse } from './in/response';
import { importValue } from './in/value';
import { Unconvertible, type Notes } from './types';

/** A request, read as a chat. */
export interface AskedChat {
  chat: Chat;
  /** Names an earlier reply, or a conversation, whose history the provider keeps. */
  link: string | undefined;
  /** The link is a conversation's id, so later requests use it again. */
  isLinkReused: boolean;
  notes: Notes;
}

/** What came back. Without `payloads` or `messages`, `failure` says why there is no reply. */
export interface Outcome {
  /** The provider's response, or its events. */
  payloads?: Json[];
  /** The reply as a tracer kept it. */
  messages?: Json[];
  failure?: { status?: number; message: string };
}

export interface Joined {
  chat: Chat;
  /** To be passed on to `Conversations.remember`. */
  unanswered: number;
  links: string[];
  /** Why the chat does not end on a reply. */
  failure: Outcome['failure'];
}

/** An event that was cut off is no JSON, and is left out. Whether the reply is whole without it is for its reader to say. */
export async function payloadsIn(body: Buffer, protocol: Protocol): Promise<Json[]> {
  const framing = await protocol.framing();
  const payloads = [...framing.push(body), ...framing.end()].flatMap((text) => parseValue(text) ?? []);
  return framing.hasEndMark ? [...payloads, END_MARK] : payloads;
}

/** Throws `Unconvertible` if the body is no chat request. */
export function readAskedChat(body: JsonObject, route: string | undefined, endpoint?: string): AskedChat {
  const stored = body.get('conversation');
  const conversation = asString(valueAt(stored, ['id']) ?? stored);
  const previous = asString(body.get('previous_response_id'));
  const request = new Map(body);
  request.delete('previous_response_id');
  if (conversation !== undefined) request.delete('conversation');
  const { root, notes } = importValue(request, route);
  const named = endpoint === undefined ? root : new Map([['endpoint', endpoint], ...root]).set('endpoint', endpoint);
  return { chat: readChat(named), link: previous ?? conversation, isLinkReused: conversation !== undefined, notes };
}

/**
 * The conversation after this exchange. It has the request's system messages and settings, the earlier messages as they
 * were saved, with what the app no longer sends, and then the new ones and the reply.
 */
export function joinExchange(
  asked: AskedChat,
  outcome: Outcome,
  earlier?: { chat: Chat } & Pick<Continuation<unknown>, 'kept' | 'repeated'>,
): Joined {
  const { chat: request, notes } = asked;
  const own = dialogueOf(request).map(({ raw }) => raw);
  const system = systemMessagesOf(request);
  const saved = earlier ? dialogueOf(earlier.chat).slice(0, earlier.kept) : [];
  const added = own.slice(earlier?.repeated);
  if (asked.link !== undefined && !earlier) notes.add('It continues a conversation whose start was not seen.');
  if (earlier && asked.link === undefined && earlier.repeated < earlier.kept)
    notes.add('The app left out some of the history. The file keeps all of it.');
  // Where the provider keeps the history, it also keeps system messages that were sent as part of it.
  const inherited = system.length === 0 && asked.link !== undefined && earlier ? systemMessagesOf(earlier.chat) : [];
  const chat = withMessages(request, [...inherited, ...system, ...saved.map(({ raw }) => raw), ...added]);

  const reply = readReply(chat, outcome, notes);
  if (reply.chat) {
    const ids = (outcome.payloads ?? []).map((one) =>
      asString(valueAt(one, ['response', 'id']) ?? valueAt(one, ['id'])),
    );
    const links = [ids.find(Boolean), asked.isLinkReused ? asked.link : undefined].filter((id) => id !== undefined);
    return { chat: reply.chat, unanswered: 0, links, failure: undefined };
  }
  return { chat: withFailure(chat, reply.failure), unanswered: added.length, links: [], failure: reply.failure };
}

function readReply(
  chat: Chat,
  { payloads, messages, failure }: Outcome,
  notes: Notes,
): { chat?: Chat } & Pick<Joined, 'failure'> {
  try {
    if (messages?.length) return { chat: withTracedReply(chat, messages, notes), failure: undefined };
    if (!payloads?.length) return { failure: failure ?? { message: 'The reply was empty.' } };
    return { chat: changesForResponse(chat, payloads, notes).reduce(applyChange, chat), failure: undefined };
  } catch (error) {
    if (!(error instanceof Unconvertible)) throw error;
    return { failure: failure ?? { message: error.message } };
  }
}

function withTracedReply(chat: Chat, messages: Json[], notes: Notes): Chat {
  const imported = importValue(toJson({ messages }));
  for (const note of imported.notes) notes.add(note);
  // Only a `finish_reason` shows later that a model wrote a message, and that nobody typed it.
  const replies = readChat(imported.root).messages.map(({ raw, calls }) =>
    withValueAt(raw, ['meta', 'finish_reason'], calls.length > 0 ? 'tool_calls' : 'stop'),
  );
  return withMessages(chat, [...rawMessages(chat), ...replies]);
}

/** The provider's own words stay with the message that it did not answer. */
function withFailure(chat: Chat, failure: Outcome['failure']): Chat {
  const messages = rawMessages(chat);
  if (messages.length === 0) return chat;
  return withMessages(
    chat,
    messages.with(-1, withValueAt(messages.at(-1), ['meta', 'failure'], toJson({ ...failure }))),
  );
}

import { readId } from '../chat/messages';
import { finalAnswer, isPaused } from '../chat/progress';
import type { Chat, Message, Passage, ToolCall } from '../chat/types';
import { isReported } from '../citations/reported';
import { citedPassages, type CitedPassage } from '../citations/resolve';
import { writeTags } from '../citations/write-tags';
import { asString } from '../json/value';
import type { Target } from '../profiles/types';
import { Adjustments } from './adjustments';
import { acceptedIds, callIds, callNamer } from './call-ids';
import { ground, wantsCitations } from './grounding';
import { withClosing, withPreamble } from './inline';
import { CONTINUE_INSTRUCTION } from './instruction';
import { withMediaMoved } from './media';
import { withMissingResults } from './missing-results';
import { cacheMarkOf, mediaOf, partsOf } from './parts';
import { withOneSystemMessage } from './system';
import { offerHostedTools, offerTools } from './tool-choice';
import type { Outgoing, OutgoingAnswer, OutgoingMessage, Piece } from './types';

export interface TemplateFacts {
  /** A template is in hand, and it reads `documents`. */
  readsDocuments?: boolean;
  /** It is one of Cohere's, whose models expect to see their earlier tags. */
  keepsTags?: boolean;
}

/** The chat as this target gets it. The file stays as the user wrote it. */
export function outgoingFor(
  chat: Chat,
  target: Pick<Target, 'profile' | 'model'>,
  template: TemplateFacts = {},
): Outgoing {
  const { profile, model } = target;
  const adjustments = new Adjustments(chat, profile);
  const isNative = profile.documents === 'api' || (profile.documents === 'template' && template.readsDocuments);
  const mode = chat.grounding === 'auto' ? (isNative ? 'native' : 'inline') : chat.grounding;
  const grounding = ground(chat, mode, profile);
  const keepsTags = grounding.asksForTags || template.keepsTags === true;

  const ids = callIds(chat, acceptedIds(chat, profile, model));
  const renamed = chat.calls.find(({ id, ordinal }) => id !== undefined && id !== ids[ordinal]);
  if (renamed) {
    adjustments.content(
      [...renamed.path, 'id'],
      `Call ids that ${profile.title} or its model would refuse were replaced in the request.`,
    );
  }
  const nameOf = callNamer(chat, profile);

  let messages = chat.messages.flatMap((source): OutgoingMessage | [] => {
    const { role = 'user', answers, raw } = source;
    if (role === 'assistant') return answerOf(chat, source, ids, nameOf, keepsTags) ?? [];
    if (role !== 'tool') {
      return { role: role === 'developer' && !profile.developerRole ? 'system' : role, source, parts: partsOf(source) };
    }
    const id = answers ? ids[answers.ordinal]! : (readId(raw.get('tool_call_id')) ?? '');
    return {
      role,
      source,
      id,
      name: answers ? nameOf(answers) : asString(raw.get('name')),
      content: grounding.writeResult(source),
      media: mediaOf(source),
      cache: cacheMarkOf(source),
    };
  });
  messages = withMissingResults(chat, messages, adjustments);
  messages = withMediaMoved(messages, profile, adjustments);
  if (!profile.cacheMarks) noteCacheMarks(chat, profile.title, adjustments);
  if (profile.oneSystemMessage) messages = withOneSystemMessage(messages, adjustments);
  if (grounding.preamble.length > 0) messages = withPreamble(messages, grounding.preamble);
  if (grounding.closing.length > 0) messages = withClosing(messages, grounding.closing);
  const prefix = prefixOf(messages);
  if (prefix && !profile.prefix) {
    adjustments.content(
      prefix.source.path,
      `${profile.title} cannot continue a message, so the model was asked to in words.`,
    );
    messages.push({
      role: 'user',
      source: undefined,
      parts: [{ type: 'text', pieces: [{ text: CONTINUE_INSTRUCTION }] }],
    });
  }

  const { tools, toolChoice } = offerTools(chat, profile, adjustments);
  return {
    messages,
    tools,
    hostedTools: offerHostedTools(chat, profile, adjustments),
    toolChoice,
    grounding: mode,
    documents: mode === 'native' ? chat.documents : [],
    citations: wantsCitations(chat),
    asksForTags: grounding.asksForTags,
    labels: grounding.labels(),
    adjustments,
  };
}

/** The message that the model is to continue, if there is one. */
export function prefixOf(messages: readonly OutgoingMessage[]): OutgoingAnswer | undefined {
  const last = messages.findLast((message) => message.role === 'assistant');
  return last?.prefix ? last : undefined;
}

function noteCacheMarks({ messages, tools }: Chat, title: string, adjustments: Adjustments): void {
  const marked = messages.find(cacheMarkOf) ?? tools.find(({ definition }) => definition.has('cache_control'));
  if (marked) adjustments.content(marked.path, `The "cache_control" marks were left out: ${title} does not take them.`);
}

/** Gives `undefined` for a message with nothing to send, which most APIs refuse. */
function answerOf(
  chat: Chat,
  source: Message,
  ids: string[],
  nameOf: (call: ToolCall) => string,
  keepsTags: boolean,
): OutgoingAnswer | undefined {
  const prose: Record<Passage['kind'], Piece[]> = { content: [], plan: [], reasoning: [] };
  for (const cited of source.passages.length > 0 ? citedPassages(chat, source) : []) {
    prose[cited.passage.kind].push({ text: keepsTags ? retagged(cited) : cited.text, path: cited.passage.path });
  }
  const { content, plan, reasoning } = prose;
  const media = mediaOf(source);
  if (content.length + media.length + source.calls.length === 0 && !isPaused(source)) return undefined;
  return {
    role: 'assistant',
    source,
    content,
    plan,
    reasoning,
    media,
    cache: cacheMarkOf(source),
    calls: source.calls.map((call) => ({
      source: call,
      id: ids[call.ordinal]!,
      name: nameOf(call),
      arguments: call.arguments ?? new Map(),
    })),
    prefix: source === chat.messages.at(-1) && source.calls.length === 0 && !finalAnswer(chat) && !isPaused(source),
  };
}

/** The tags are written afresh, so that a moved source has today's number and a dangling tag is not copied. */
function retagged({ text, citations }: CitedPassage): string {
  const spans = citations
    .filter(({ mark }) => !mark)
    .map((one) => ({
      ...one,
      refs: one.targets.flatMap(({ source }) => (source && !isReported(source) ? source : [])),
    }));
  return spans.length > 0 ? writeTags(text, spans) : text;
}

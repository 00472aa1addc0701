import { textOf, textsOf } from '../outgoing/pieces';
import type { Outgoing } from '../outgoing/types';
import type { Target } from '../profiles/types';
import { leakedCall } from '../prompt/output/leak';
import type { Reply } from './types';

/** Prose has about four characters to a token. */
const MOST_CHARACTERS_PER_TOKEN = 8;

/** What a chat server got wrong without saying so. */
export function noteOnReply(reply: Reply, outgoing: Outgoing, { profile }: Target): string | undefined {
  const leak = outgoing.tools.length > 0 && reply.calls.length === 0 ? leakedCall(reply.content) : undefined;
  return leak ?? (profile.name === 'ollama' ? droppedMessages(reply, outgoing) : undefined);
}

/** Ollama drops the oldest messages to fit its context, and its OpenAI-style route cannot be told not to. */
function droppedMessages({ usage }: Reply, { messages }: Outgoing): string | undefined {
  const characters = messages.flatMap(textsOf).reduce((sum, pieces) => sum + textOf(pieces).length, 0);
  if (!usage?.inputTokens || characters <= usage.inputTokens * MOST_CHARACTERS_PER_TOKEN) return undefined;
  return (
    `Ollama read only ${usage.inputTokens} tokens of ${characters} characters, so it has probably dropped part of ` +
    'the chat to fit its context. Start it with a larger OLLAMA_CONTEXT_LENGTH.'
  );
}

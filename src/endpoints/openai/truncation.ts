import { textOf, textsOf } from '../../outgoing/pieces';
import type { Outgoing } from '../../outgoing/types';

/** Each of these takes a token at least, with any tokenizer. */
const WORD = /\p{sc=Han}{1,4}|[\p{L}\p{N}\p{M}'’]{1,24}/gu;
/** Fewer fit in 2,048 tokens, the smallest context that Ollama has had by default. */
const FEWEST_WORDS = 1500;

/**
 * Ollama drops the oldest messages to fit its context, documents and all, and its OpenAI-style route cannot be told not
 * to. That shows when it reports fewer input tokens than the request has words. The answer is then not to be trusted.
 */
export function truncationOf({ messages }: Outgoing, tokens: unknown): string | undefined {
  // A template may rightly drop the thinking in an assistant's text.
  const texts = messages.filter(({ role }) => role !== 'assistant').flatMap(textsOf);
  const words = texts.reduce((sum, pieces) => sum + (textOf(pieces).match(WORD)?.length ?? 0), 0);
  if (typeof tokens !== 'number' || tokens === 0 || tokens >= words || words < FEWEST_WORDS) return undefined;
  return (
    `Ollama read only ${tokens} tokens of at least ${words}, and dropped the rest of the chat to fit its context. ` +
    'Start it with a larger OLLAMA_CONTEXT_LENGTH, or shorten the chat or its documents.'
  );
}

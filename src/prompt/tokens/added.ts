import { settingsOf, type Settings } from '../source/files';
import type { DeclaredToken } from '../source/types';
import type { Definition } from './types';

/** The added tokens of a `tokenizer.json`, with those that only its config declares. A fine-tuned model often has some. */
export function addedTokens({ settings, ids }: Definition, declared: readonly DeclaredToken[]): Settings[] {
  const own = Object.values(settingsOf(settings.added_tokens)).map(settingsOf);
  const tokens = new Map(own.map((token) => [token.content, token]));
  let nextId = own.reduce((free, { id }) => Math.max(free, Number(id) + 1), ids.size);
  for (const { overrides, ...token } of declared) {
    const known = tokens.get(token.content);
    if (token.content === '' || (known && !overrides)) continue;
    // A token keeps its id in the vocabulary, or takes the next free one, whatever number the config has for it.
    tokens.set(token.content, { ...token, id: known?.id ?? ids.get(token.content) ?? nextId++ });
  }
  return [...tokens.values()];
}

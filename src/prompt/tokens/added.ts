import { settingsOf, type Settings } from '../source/files';
import type { DeclaredToken } from '../source/types';

/** The added tokens of a `tokenizer.json`, with those that only its config declares. A fine-tuned model often has some. */
export function addedTokens(definition: Settings, declared: readonly DeclaredToken[]): Settings[] {
  const own = Object.values(settingsOf(definition.added_tokens)).map(settingsOf);
  const tokens = new Map(own.map((token) => [token.content, token]));
  let newId: ((content: string) => number) | undefined;
  for (const { overrides, ...token } of declared) {
    const known = tokens.get(token.content);
    if (token.content === '' || (known && !overrides)) continue;
    tokens.set(token.content, { ...token, id: known?.id ?? (newId ??= idMaker(definition, own))(token.content) });
  }
  return [...tokens.values()];
}

/** A token keeps its id in the vocabulary, or takes the next free one, whatever number the config has for it. */
function idMaker({ model }: Settings, own: readonly Settings[]): (content: string) => number {
  const { vocab } = settingsOf(model);
  // A Unigram model lists pairs of a token and its score.
  const ids = Array.isArray(vocab)
    ? Object.fromEntries(vocab.map(([token]: [string], id) => [token, id]))
    : settingsOf(vocab);
  let next = own.reduce((free, { id }) => Math.max(free, Number(id) + 1), Object.keys(ids).length);
  return (content) => (Object.hasOwn(ids, content) ? Number(ids[content]) : next++);
}

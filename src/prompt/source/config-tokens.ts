// The tokens that a model's config files declare, read as transformers reads them.
import { settingsOf, type Settings } from './files';
import type { DeclaredToken } from './types';

/** transformers gives new ids in this order. */
const USUAL_KEYS = ['bos', 'eos', 'unk', 'sep', 'pad', 'cls', 'mask'].map((kind) => `${kind}_token`);

/** `bos_token` and its kin, which templates get as variables. */
export function specialTokensOf(config: Settings): Map<string, string> {
  return new Map(
    namedTokens(config).flatMap(([key, token]) => tokenOf(token).map(({ content }) => [key, content] as const)),
  );
}

/** In the order in which they are added to the vocabulary. `legacyIds` is `added_tokens.json`. */
export function declaredTokens(config: Settings, legacyIds: Settings): DeclaredToken[] {
  const lists = [config.additional_special_tokens, config.extra_special_tokens].filter(Array.isArray);
  const named = namedTokens(config).map(([, token]) => token);
  const special = [...named, ...(lists.flat() as unknown[])].flatMap(tokenOf);
  const specialTexts = new Set(special.map(({ content }) => content));
  // Keys that are numbers come in ascending order.
  const listed = Object.values(settingsOf(config.added_tokens_decoder)).flatMap(tokenOf);
  const legacy = Object.keys(legacyIds).sort((a, b) => Number(legacyIds[a]) - Number(legacyIds[b]));
  return [
    ...listed.map((token) => ({ ...token, overrides: true })),
    ...legacy.map((content) => ({ content, special: specialTexts.has(content) })),
    ...special.map((token) => ({ ...token, special: true })),
  ];
}

function namedTokens(config: Settings): [string, unknown][] {
  const keys = new Set([...USUAL_KEYS, ...Object.keys(config).filter((key) => key.endsWith('_token'))]);
  const extra = Array.isArray(config.extra_special_tokens) ? {} : settingsOf(config.extra_special_tokens);
  return [...[...keys].map((key): [string, unknown] => [key, config[key]]), ...Object.entries(extra)];
}

/** A token is written as its text, or as an object with its options. */
function tokenOf(written: unknown): DeclaredToken[] {
  const token = typeof written === 'string' ? { content: written } : settingsOf(written);
  return typeof token.content === 'string' ? [{ ...token, content: token.content }] : [];
}

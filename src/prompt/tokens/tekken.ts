// Mistral's `tekken.json`, read as mistral-common reads it.
import { settingsOf, type Settings } from '../source/files';
import { byteLevelSettings } from './byte-pairs';
import type { Definition } from './types';

interface Tekken extends Settings {
  config: { pattern: string; version?: string; default_vocab_size: number; default_num_special_tokens: number };
  vocab: { rank: number; token_bytes: string }[];
  special_tokens?: { rank: number; token_str: string }[] | null;
}

/** Files up to version 7 may leave their special tokens out, and then have these. */
const FIRST_SPECIAL_TOKENS = `<unk> <s> </s> [INST] [/INST] [AVAILABLE_TOOLS] [/AVAILABLE_TOOLS] [TOOL_RESULTS]
  [/TOOL_RESULTS] [TOOL_CALLS] [IMG] <pad> [IMG_BREAK] [IMG_END] [PREFIX] [MIDDLE] [SUFFIX] [SYSTEM_PROMPT]
  [/SYSTEM_PROMPT] [TOOL_CONTENT]`.split(/\s+/);

export function isTekken(settings: Settings): settings is Tekken {
  return Array.isArray(settings.vocab) && typeof settingsOf(settings.config).pattern === 'string';
}

export function tekkenDefinition({ config, vocab, special_tokens: listed }: Tekken): Definition {
  const { pattern, default_vocab_size: size, default_num_special_tokens: firstId } = config;
  const isEarly = !(Number(config.version?.slice(1)) > 7);
  const special = listed ?? (isEarly && FIRST_SPECIAL_TOKENS.map((token_str, rank) => ({ rank, token_str })));
  if (!Array.isArray(special) || !special.every(({ token_str }) => typeof token_str === 'string')) {
    throw new Error('its list of special tokens is missing or damaged');
  }
  if (![size, firstId, ...special.map(({ rank }) => rank)].every(Number.isInteger)) {
    throw new Error('a size in its config, or the rank of a special token, is not a whole number');
  }
  if (vocab.length < size - firstId) throw new Error('it holds fewer tokens than its config says');
  const ids = new Map<string, number>();
  vocab.slice(0, size - firstId).forEach(({ rank, token_bytes }, i) => {
    if (rank !== i) throw new Error(`the token at position ${i} does not have the rank ${i}`);
    ids.set(atob(token_bytes).replace(UNPRINTABLE, standIn), firstId + rank);
  });
  const added = special.map(({ rank, token_str }) => ({ id: rank, content: token_str, special: true }));
  // There is no list of merges: the pair that makes the earliest token goes first.
  return { settings: byteLevelSettings([pattern], true, added), ids, rankOf: (left, right) => ids.get(left + right) };
}

const UNPRINTABLE = /[^!-~¡-¬®-ÿ]/g;

/** A byte-level vocabulary spells the unprintable bytes, in their order, with the characters from U+0100 on. */
function standIn(byte: string): string {
  const code = byte.charCodeAt(0);
  return String.fromCharCode(0x100 + (code <= 0x20 ? code : code === 0xad ? 67 : code - 0x7f + 33));
}

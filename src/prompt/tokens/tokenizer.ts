import { Tokenizer } from '@huggingface/tokenizers';
import { cachedByFile, parseSettings, readText, settingsOf, Unloadable, type Settings } from '../source/files';
import type { Vocabulary } from '../source/types';
import { addedTokens } from './added';
import { anyOf } from './control';
import { tokenEnds } from './offsets';
import type { Tokens } from './types';

type Encoded = Tokens & { ids: number[] };

/** Adds no special token: a template has written them, and a second BOS harms the model's answers. */
type Encode = (text: string) => Encoded;

/** A loaded vocabulary takes over 100 MB. */
const MAX_LOADED = 2;
const MAX_CACHED_CHARACTERS = 4_000_000;

const readTokenizer = cachedByFile(
  async (file): Promise<{ definition: Settings; last?: { key: string; encode: Encode } }> => ({
    definition: parseSettings(await readText(file), file),
  }),
  MAX_LOADED,
);

export async function loadTokenizer({ file, declared }: Vocabulary): Promise<Encode> {
  const read = await readTokenizer(file);
  const { definition } = read;
  const key = JSON.stringify(declared);
  try {
    if (read.last?.key !== key)
      read.last = { key, encode: encoderOf({ ...definition, added_tokens: addedTokens(definition, declared) }) };
    return read.last.encode;
  } catch (error) {
    throw new Unloadable(`${file} is not a tokenizer.json that can be read: ${(error as Error).message}.`);
  }
}

function encoderOf(definition: Settings): Encode {
  const parts = { normalizer: null, decoder: null, ...definition, post_processor: null };
  const tokenizer = new Tokenizer({ ...parts, pre_tokenizer: withRustClasses(definition.pre_tokenizer ?? null) }, {});
  const added = new Map([...tokenizer.get_added_tokens_decoder().values()].map((token) => [token.content, token]));
  const isByteLevel = JSON.stringify(definition.pre_tokenizer ?? null).includes('"ByteLevel"');
  const byteLength = (token: string): number => {
    if (added.has(token)) return Buffer.byteLength(token);
    if (isByteLevel) return token.length;
    return /^<0x[\dA-F]{2}>$/.test(token) ? 1 : Buffer.byteLength(token.replaceAll('▁', ' '));
  };

  const cache = new Map<string, Encoded>();
  let cachedCharacters = 0;
  const encodeSegment = (segment: string): Encoded => {
    let encoded = cache.get(segment);
    if (encoded) return encoded;
    const { ids, tokens } = tokenizer.encode(segment, { add_special_tokens: false });
    // The added token that opens a segment is as it was written, with any white space that it swallows.
    const opener = added.get(tokens[0] ?? '');
    const rest = opener && segment.startsWith(opener.content) ? segment.slice(opener.content.length) : segment;
    const head = segment.length - (opener?.rstrip ? rest.trimStart() : rest).length;
    const ends = tokenEnds(segment.slice(head), tokens.slice(head > 0 ? 1 : 0).map(byteLength));
    encoded = { ids, ends: head > 0 ? [head, ...ends.map((end) => head + end)] : ends };
    cachedCharacters += segment.length;
    // A slice would keep the whole prompt that it was cut from alive.
    cache.set(structuredClone(segment), encoded);
    return encoded;
  };

  // No token reaches across an added one, so an edit costs only its own segment. Each segment starts with that added
  // token, so that a tokenizer that treats the start of a text specially does not take it for one.
  const splitter = anyOf([...added.values()].flatMap((token) => (token.normalized ? [] : token.content)));
  return (text) => {
    if (cachedCharacters > MAX_CACHED_CHARACTERS + text.length) {
      cache.clear();
      cachedCharacters = 0;
    }
    const starts = [0];
    for (const match of text.matchAll(splitter)) {
      const { lstrip, single_word } = added.get(match[0])!;
      if (!lstrip && !single_word) starts.push(match.index);
    }
    return joined(
      starts.map((start, i) => encodeSegment(text.slice(start, starts[i + 1]))),
      starts,
    );
  };
}

function joined(segments: Encoded[], starts: number[]): Encoded {
  const total = segments.reduce((sum, { ids }) => sum + ids.length, 0);
  const [allIds, allEnds] = [new Array<number>(total), new Array<number>(total)];
  let at = 0;
  for (let segment = 0; segment < segments.length; segment++) {
    const { ids, ends } = segments[segment]!;
    for (let i = 0; i < ids.length; i++, at++) {
      allIds[at] = ids[i]!;
      allEnds[at] = starts[segment]! + ends[i]!;
    }
  }
  return { ids: allIds, ends: allEnds };
}

const GPT2_WORDS = "'s|'t|'re|'ve|'m|'ll|'d| ?\\p{L}+| ?\\p{N}+| ?[^\\s\\p{L}\\p{N}]+|\\s+(?!\\S)|\\s+";

/** The library's fixed patterns use JavaScript's `\s` and `\d`, which are not Rust's. It does translate a `Split`. */
function withRustClasses(step: unknown): unknown {
  const settings = settingsOf(step);
  const split = (Regex: string): Settings => ({
    type: 'Split',
    pattern: { Regex },
    behavior: 'Isolated',
    invert: false,
  });
  const sequence = (...pretokenizers: unknown[]): Settings => ({ type: 'Sequence', pretokenizers });
  if (settings.type === 'Sequence') return sequence(...(settings.pretokenizers as unknown[]).map(withRustClasses));
  if (settings.type === 'Digits') return split(settings.individual_digits ? '\\p{N}' : '\\p{N}+');
  if (settings.type === 'Metaspace' && settings.split !== false) return sequence(step, split('▁[^▁]*'));
  if (settings.type !== 'ByteLevel' || settings.use_regex === false || settings.add_prefix_space) return step;
  return sequence(split(GPT2_WORDS), { ...settings, use_regex: false });
}

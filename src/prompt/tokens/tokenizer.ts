import { cachedByFile, Unloadable } from '../source/files';
import type { Vocabulary } from '../source/types';
import { addedTokens } from './added';
import { anyOf } from './control';
import { jsonDefinition } from './definition';
import { tokenizerOf } from './library';
import { tokenEnds } from './offsets';
import type { Definition, Tokens } from './types';

type Encoded = Tokens & { ids: number[] };

/** Adds no special token: a template has written them, and a second BOS harms the model's answers. */
type Encode = (text: string) => Encoded;

/** A loaded vocabulary takes tens of megabytes. */
const MAX_LOADED = 2;
const MAX_CACHED_CHARACTERS = 4_000_000;

const readJson = cachedByFile(jsonDefinition, MAX_LOADED);
const readGguf = cachedByFile(async (file) => (await import('./gguf')).ggufDefinition(file), MAX_LOADED);
const encoders = new WeakMap<Definition, { key: string; encode: Encode }>();

export async function loadTokenizer({ file, isGguf, declared }: Vocabulary): Promise<Encode> {
  const definition = await (isGguf ? readGguf : readJson)(file);
  const key = JSON.stringify(declared);
  try {
    if (encoders.get(definition)?.key !== key) {
      const settings = { ...definition.settings, added_tokens: addedTokens(definition, declared) };
      encoders.set(definition, { key, encode: encoderOf({ ...definition, settings }) });
    }
    return encoders.get(definition)!.encode;
  } catch (error) {
    throw new Unloadable(`${file} is not a tokenizer.json that can be read: ${(error as Error).message}.`);
  }
}

function encoderOf(definition: Definition): Encode {
  const tokenizer = tokenizerOf(definition);
  const added = new Map([...tokenizer.get_added_tokens_decoder().values()].map((token) => [token.content, token]));
  const isByteLevel = JSON.stringify(definition.settings.pre_tokenizer ?? null).includes('"ByteLevel"');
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

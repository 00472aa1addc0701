import { statSync } from 'node:fs';
import { gguf } from '@huggingface/gguf';
import { cachedByFile, Unloadable, type Settings } from './files';

export interface Header {
  metadata: Settings;
  /** The kind of tokenizer, and the name of its pre-tokenizer. */
  model: string;
  pre: string;
  tokens: string[];
  /** By id, set for the tokens that are found in a text before it is cut into words. */
  kinds: (string | undefined)[];
  merges: string[];
}

const KINDS = [undefined, undefined, 'unknown', 'control', 'user-defined'];

/** Reads only the header, however large the weights are. The last is kept, for its vocabulary is usually wanted next. */
export const readHeader = cachedByFile(async (file): Promise<Header> => {
  const metadata = await readMetadata(file);
  const at = (key: string): unknown => metadata[`tokenizer.ggml.${key}`];
  const listAt = (key: string): unknown[] => (Array.isArray(at(key)) ? (at(key) as unknown[]) : []);
  return {
    metadata,
    model: String(at('model')),
    pre: String(at('pre')),
    tokens: listAt('tokens').map(String),
    kinds: listAt('token_type').map((type) => KINDS[Number(type)]),
    merges: listAt('merges').map(String),
  };
}, 1);

async function readMetadata(file: string): Promise<Settings> {
  const header = await gguf(file, { allowLocalFile: true }).catch((error: Error) => {
    const reason = /magic/.test(error.message) ? 'is not a GGUF file' : `is truncated or damaged (${error.message})`;
    throw new Unloadable(`${file} ${reason}. Download it again.`);
  });
  // The library reads zeros past the end of a file, which would give half a template.
  const { size } = statSync(file);
  if (header.tensorInfoByteRange[1] > size) {
    throw new Unloadable(
      `${file} is truncated: it ends after ${size} bytes, inside its GGUF header. Download it again.`,
    );
  }
  // A download that was given its full size at the start ends in zeros, and they read as entries without names.
  if ('' in header.metadata || header.tensorInfos.some(({ name }) => name === '')) {
    throw new Unloadable(`${file} is damaged: part of its GGUF header is blank. Download it again.`);
  }
  return header.metadata as unknown as Settings;
}

import { statSync } from 'node:fs';
import { gguf } from '@huggingface/gguf';
import { cachedByFile, Unloadable, type Settings } from './files';
import type { Model, TemplateText } from './types';

const TEMPLATE_KEY = /^tokenizer\.chat_template(?:\.(.+))?$/;
const CONTROL_TYPE = 3;
const TOKEN_KEYS = { bos_token: 'bos', eos_token: 'eos', unk_token: 'unknown', pad_token: 'padding' };

/** Reads only the header, however large the weights are. */
export const readGguf = cachedByFile(async (file): Promise<Model> => {
  const metadata = await readHeader(file);
  const templates = new Map<string, TemplateText>();
  for (const [key, source] of Object.entries(metadata)) {
    const match = TEMPLATE_KEY.exec(key);
    if (match && typeof source === 'string') templates.set(match[1] ?? 'default', { source });
  }
  const listAt = (key: string): unknown[] => (Array.isArray(metadata[key]) ? metadata[key] : []);
  const tokens = listAt('tokenizer.ggml.tokens').map(String);
  const types = listAt('tokenizer.ggml.token_type');
  const specialTokens = new Map<string, string>();
  for (const [variable, key] of Object.entries(TOKEN_KEYS)) {
    const token = tokens[Number(metadata[`tokenizer.ggml.${key}_token_id`])];
    if (token !== undefined) specialTokens.set(variable, token);
  }
  const addsBos = metadata['tokenizer.ggml.add_bos_token'];
  return {
    ok: true,
    templates,
    specialTokens,
    controlTokens: tokens.filter((_, id) => types[id] === CONTROL_TYPE),
    addsBos: typeof addsBos === 'boolean' ? addsBos : undefined,
    contextLength: Number(metadata[`${String(metadata['general.architecture'])}.context_length`]) || undefined,
  };
});

async function readHeader(file: string): Promise<Settings> {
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
  return header.metadata as unknown as Settings;
}

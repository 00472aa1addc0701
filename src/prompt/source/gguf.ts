import { canTokenize } from '../tokens/gguf';
import { cachedByFile } from './files';
import { readHeader } from './gguf-header';
import type { Model, TemplateText } from './types';

const TEMPLATE_KEY = /^tokenizer\.chat_template(?:\.(.+))?$/;
const TOKEN_KEYS = { bos_token: 'bos', eos_token: 'eos', unk_token: 'unknown', pad_token: 'padding' };

export const readGguf = cachedByFile(async (file): Promise<Model> => {
  const header = await readHeader(file);
  const { metadata, tokens, kinds } = header;
  const templates = new Map<string, TemplateText>();
  for (const [key, source] of Object.entries(metadata)) {
    const match = TEMPLATE_KEY.exec(key);
    if (match && typeof source === 'string') templates.set(match[1] ?? 'default', { source });
  }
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
    controlTokens: tokens.filter((_, id) => kinds[id] === 'control'),
    listsTokens: true,
    addsBos: typeof addsBos === 'boolean' ? addsBos : undefined,
    contextLength: Number(metadata[`${String(metadata['general.architecture'])}.context_length`]) || undefined,
    vocabulary: canTokenize(header) ? { file, isGguf: true, declared: [] } : undefined,
  };
});

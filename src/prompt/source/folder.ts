import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { declaredTokens, specialTokensOf } from './config-tokens';
import { cachedByFile, parseSettings, readText, settingsOf, type Settings } from './files';
import type { DeclaredToken, Model, TemplateText } from './types';

export const CONFIG_FILE = 'tokenizer_config.json';
export const TEMPLATE_FILE = 'chat_template.jinja';
export const TEMPLATE_FOLDER = 'additional_chat_templates';
export const TOKENIZER_FILE = 'tokenizer.json';
/** Mistral's own vocabulary, which counts where there is no `TOKENIZER_FILE`. */
export const TEKKEN_FILE = 'tekken.json';
const PROCESSOR_FILE = 'chat_template.json';
const TOKEN_MAP_FILE = 'special_tokens_map.json';
const ADDED_TOKENS_FILE = 'added_tokens.json';
const MODEL_FILE = 'config.json';

/** All that is read from a model's folder, besides `TEMPLATE_FOLDER` and `TEKKEN_FILE`. */
export const MODEL_FILES = [
  CONFIG_FILE,
  TEMPLATE_FILE,
  PROCESSOR_FILE,
  TOKEN_MAP_FILE,
  ADDED_TOKENS_FILE,
  MODEL_FILE,
  TOKENIZER_FILE,
];

export interface Reader {
  /** Gives the path to read, once it is allowed. */
  admit(file: string): Promise<string>;
  unsaved: ReadonlyMap<string, string> | undefined;
}

const savedText = cachedByFile(readText);
const savedSettings = cachedByFile(async (file) => parseSettings(await readText(file), file));

export async function readTemplateFile(file: string, reader: Reader): Promise<TemplateText> {
  const admitted = await reader.admit(file);
  return { source: reader.unsaved?.get(admitted) ?? (await savedText(admitted)), file: admitted };
}

async function readSettings(file: string, reader: Reader): Promise<Settings> {
  if (!existsSync(file)) return {};
  const admitted = await reader.admit(file);
  const unsaved = reader.unsaved?.get(admitted);
  return unsaved === undefined ? savedSettings(admitted) : parseSettings(unsaved, admitted);
}

/** Reads a folder as transformers' `from_pretrained` does. `configName` is for a config saved under another name. */
export async function readModelFolder(folder: string, reader: Reader, configName = CONFIG_FILE): Promise<Model> {
  // A config under another name is not part of a model's folder, so the files beside it are not read.
  const isWhole = configName === CONFIG_FILE;
  const settings = async (file: string): Promise<Settings> =>
    isWhole || file === configName ? readSettings(path.join(folder, file), reader) : {};
  const config = await settings(configName);
  // A config that lists its tokens makes the two older files obsolete.
  const isLegacy = !config.added_tokens_decoder;
  const tokens = isLegacy ? { ...config, ...(await settings(TOKEN_MAP_FILE)) } : config;
  const declared = declaredTokens(tokens, isLegacy ? await settings(ADDED_TOKENS_FILE) : {});

  let templates = isWhole ? await templateFiles(folder, reader) : new Map<string, TemplateText>();
  if (templates.size === 0) templates = templatesIn(config.chat_template);
  if (templates.size === 0) templates = templatesIn((await settings(PROCESSOR_FILE)).chat_template);

  const architecture = await settings(MODEL_FILE);
  const lengths = [architecture, settingsOf(architecture.text_config)].map((each) => each.max_position_embeddings);
  return {
    ok: true,
    templates,
    specialTokens: specialTokensOf(tokens),
    controlTokens: declared.flatMap(({ content, special }) => (special ? content : [])),
    listsTokens: declared.some(({ special, overrides }) => special && overrides),
    addsBos: typeof config.add_bos_token === 'boolean' ? config.add_bos_token : undefined,
    contextLength: [...lengths, config.model_max_length].find(isContextLength),
    vocabulary: isWhole ? await vocabularyIn(folder, reader, declared) : undefined,
  };
}

async function vocabularyIn(folder: string, reader: Reader, declared: DeclaredToken[]): Promise<Model['vocabulary']> {
  const [file, tekken] = [path.join(folder, TOKENIZER_FILE), path.join(folder, TEKKEN_FILE)];
  if (existsSync(file)) return { file: await reader.admit(file), declared };
  return existsSync(tekken) ? { file: await reader.admit(tekken), declared: [] } : undefined;
}

async function templateFiles(folder: string, reader: Reader): Promise<Map<string, TemplateText>> {
  const named = path.join(folder, TEMPLATE_FOLDER);
  const files = new Map([['default', path.join(folder, TEMPLATE_FILE)]]);
  for (const entry of existsSync(path.join(named, '/')) ? readdirSync(named) : []) {
    if (entry.endsWith('.jinja')) files.set(path.basename(entry, '.jinja'), path.join(named, entry));
  }
  const templates = new Map<string, TemplateText>();
  for (const [key, file] of files) if (existsSync(file)) templates.set(key, await readTemplateFile(file, reader));
  return templates;
}

/** A template, a list of `{name, template}`, or an object of templates. */
function templatesIn(value: unknown): Map<string, TemplateText> {
  const entries = Array.isArray(value)
    ? value.map(settingsOf).map((entry) => [String(entry.name), entry.template] as const)
    : Object.entries(typeof value === 'string' ? { default: value } : settingsOf(value));
  return new Map(entries.flatMap(([key, source]) => (typeof source === 'string' ? [[key, { source }]] : [])));
}

/** transformers writes 1e30 for "not known". */
function isContextLength(value: unknown): value is number {
  return typeof value === 'number' && value > 0 && value < 1e9;
}

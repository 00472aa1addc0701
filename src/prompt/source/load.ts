import type { Chat } from '../../chat/types';
import type { Template, TemplateFailure } from '../../jinja/types';
import { asString } from '../../json/value';
import { guessBuiltIn, isBuiltInName, type BuiltInName } from '../built-in/names';
import { formatOfTemplate, type OutputFormat } from '../output/formats';
import { catchingProblems, Unloadable } from './files';
import { EMPTY_MODEL, readModel, SERVER, type SourceKey } from './model';
import type { LoadProblem, Model, TemplateAccess, TemplateText } from './types';

/** A chat's template, with what its model and its tokenizer add. */
export interface LoadedTemplate extends Omit<Model, 'templates'> {
  /** What to call it: its name as written, with the `#name` that was chosen. */
  label: string;
  /** Nothing named it: it was picked from the model's name. */
  isGuess: boolean;
  builtIn: BuiltInName | undefined;
  /** A built-in template has none. */
  text: TemplateText | undefined;
  template: Template | TemplateFailure;
  format: OutputFormat;
  /** Why the `tokenizer` that is named cannot be used. */
  tokenizerProblem: LoadProblem | undefined;
}

type Chosen = Pick<LoadedTemplate, 'label' | 'builtIn' | 'text' | 'template' | 'format'> & { model: Model };

const NAME = /^[\w-]+$/;

export function sourceNamed(chat: Chat, key: SourceKey, access: Pick<TemplateAccess, 'flags'>): string | undefined {
  return access.flags?.[key] ?? (asString(chat.root.get(key)) || undefined);
}

/** `path#name`. A `#` elsewhere is part of the path. */
export function splitName(written: string | undefined): { location: string | undefined; picked: string | undefined } {
  const [, location = written, picked] = /^(.+)#([^#/\\.]+)$/.exec(written ?? '') ?? [];
  return { location, picked };
}

/** In order: `--template`, `chat_template`, `template`, the tokenizer's own, the embedded model's, a guess from `model`, the server's. */
export function loadTemplate(
  chat: Chat,
  access: TemplateAccess,
  modelName = chat.model,
): Promise<LoadedTemplate | LoadProblem> {
  return catchingProblems(async (): Promise<LoadedTemplate | LoadProblem> => {
    const tokenizerName = sourceNamed(chat, 'tokenizer', access);
    const isReadable = tokenizerName !== undefined && tokenizerName !== SERVER && !isBuiltInName(tokenizerName);
    const read = isReadable ? await catchingProblems(() => readModel(tokenizerName, 'tokenizer', access)) : EMPTY_MODEL;
    const tokenizer = read.ok ? read : EMPTY_MODEL;

    const named = sourceNamed(chat, 'template', access);
    const chosen =
      (await chooseNamed(chat, access, named, { label: tokenizerName ?? '', model: tokenizer })) ??
      (await fromWeights(chat, access, modelName));
    // Without the tokenizer, neither its template nor its special tokens are known.
    const needsTokenizer = !chosen || (!chosen.builtIn && chosen.model.specialTokens.size === 0 && readsTokens(chosen));
    if (!read.ok && needsTokenizer) return { ...read, key: 'tokenizer' };
    const guess = chosen ? undefined : guessBuiltIn(modelName);
    const { model, ...template } = chosen ?? (guess ? await fromBuiltIn(guess) : await fromServer(chat, access));
    return {
      ok: true,
      ...template,
      isGuess: guess !== undefined,
      specialTokens: new Map([...tokenizer.specialTokens, ...model.specialTokens]),
      controlTokens: [...tokenizer.controlTokens, ...model.controlTokens],
      listsTokens: isReadable ? tokenizer.listsTokens : model.listsTokens,
      addsBos: model.addsBos ?? tokenizer.addsBos,
      contextLength: model.contextLength ?? tokenizer.contextLength,
      vocabulary: isReadable || tokenizerName === SERVER ? tokenizer.vocabulary : model.vocabulary,
      tokenizerProblem: !read.ok
        ? { ...read, key: 'tokenizer' }
        : isReadable && !read.vocabulary
          ? noVocabulary(tokenizerName)
          : undefined,
    };
  });
}

async function chooseNamed(
  chat: Chat,
  access: TemplateAccess,
  named: string | undefined,
  tokenizer: Pick<Chosen, 'label' | 'model'>,
): Promise<Chosen | undefined> {
  const own = asString(chat.root.get('chat_template'));
  const ownName = own !== undefined && NAME.test(own) ? own : undefined;
  const { location, picked = ownName } = splitName(named);
  const isBuiltIn = location !== undefined && isBuiltInName(location);
  if (own && !ownName && access.flags?.template === undefined) {
    const model = location === undefined || isBuiltIn ? EMPTY_MODEL : await readModel(location, 'template', access);
    return fromText('chat_template', { source: own }, model);
  }
  if (isBuiltIn && named !== location)
    throw new Unloadable(`${location} has no named templates. Leave out #${picked}.`);
  if (isBuiltIn) return fromBuiltIn(location);
  if (location !== undefined) return pick(chat, location, await readModel(location, 'template', access), picked);
  return tokenizer.model.templates.size > 0 ? pick(chat, tokenizer.label, tokenizer.model, picked) : undefined;
}

/** Chooses among a model's templates as transformers does. Documents never select `rag`. */
function pick(chat: Chat, label: string, model: Model, picked: string | undefined): Promise<Chosen> {
  const { templates } = model;
  if (templates.size === 0) throw new Unloadable(`${label} holds no chat template. It may be a base model.`);
  const hasTools = (chat.root.get('tools') ?? null) !== null;
  const key = picked ?? (hasTools && templates.has('tool_use') ? 'tool_use' : 'default');
  const text = templates.get(key);
  if (!text) {
    const names = [...templates.keys()].sort().join(', ');
    throw new Unloadable(`${label} has no template named "${key}". It has: ${names}. Pick one with ${label}#name.`);
  }
  return fromText(templates.size > 1 ? `${label}#${key}` : label, text, model);
}

async function fromWeights(chat: Chat, { weights }: TemplateAccess, label = 'model'): Promise<Chosen | undefined> {
  const model = await weights?.();
  if (model && !model.ok) throw new Unloadable(model.message, model.kind);
  return model && pick(chat, label, model, undefined);
}

async function fromServer(chat: Chat, access: TemplateAccess): Promise<Chosen> {
  if (access.server) return pick(chat, SERVER, await readModel(SERVER, 'template', access), undefined);
  throw new Unloadable(
    'This chat names no template. Set "template" to a built-in name, a path, or hf:org/model.',
    'unnamed',
  );
}

async function fromBuiltIn(key: BuiltInName): Promise<Chosen> {
  const { template, format, bos, controlTokens } = (await import('../built-in/built-in')).builtIn(key);
  const model = { ...EMPTY_MODEL, specialTokens: new Map([['bos_token', bos]]), controlTokens, addsBos: true };
  return { label: key, builtIn: key, text: undefined, template, format, model };
}

const MAX_COMPILED = 16;
const compiled = new Map<string, Pick<Chosen, 'template' | 'format'>>();

async function fromText(label: string, text: TemplateText, model: Model): Promise<Chosen> {
  const { source } = text;
  if (!compiled.has(source)) {
    // The evaluator is the largest part of a start, and most runs name no template.
    const { compileTemplate } = await import('../../jinja/template');
    if (compiled.size >= MAX_COMPILED) compiled.delete(compiled.keys().next().value!);
    compiled.set(source, { template: compileTemplate(source), format: formatOfTemplate(source) });
  }
  return { label, builtIn: undefined, text, model, ...compiled.get(source)! };
}

function readsTokens({ template }: Chosen): boolean {
  return template.ok && [...template.variables].some((variable) => variable.endsWith('_token'));
}

function noVocabulary(label: string): LoadProblem {
  const message = `${label} has no tokenizer.json, nor another vocabulary that Chatfile can use. Name one for token ids, or "${SERVER}" to ask llama.cpp.`;
  return { ok: false, kind: 'invalid', message, key: 'tokenizer' };
}

import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { resolveNamedPath, resolvePath } from '../../trust/paths';
import { BUILT_IN_NAMES } from '../built-in/names';
import { Unloadable } from './files';
import { CONFIG_FILE, readModelFolder, readTemplateFile, TEMPLATE_FILE, TOKENIZER_FILE, type Reader } from './folder';
import { hubFolder } from './hub-cache';
import type { Model, TemplateAccess } from './types';

/** As a `template` or `tokenizer`, the llama.cpp server that the chat's endpoint names. */
export const SERVER = 'server';

export const EMPTY_MODEL: Model = { ok: true, templates: new Map(), specialTokens: new Map(), controlTokens: [] };

export type SourceKey = 'template' | 'tokenizer';

/** Reads what a `template` or `tokenizer` names, less any `#name`. */
export async function readModel(written: string, key: SourceKey, access: TemplateAccess): Promise<Model> {
  if (written === SERVER) return askServer(access);
  const trusting: Reader = {
    unsaved: access.unsaved,
    admit(file) {
      access.onRead?.(file);
      return Promise.resolve(file);
    },
  };
  if (written.startsWith('hf:')) return readModelFolder(await hubFolder(written, access.hub), trusting);
  if (access.flags?.[key] !== undefined) return readPath(resolvePath(written, process.cwd()), written, key, trusting);

  const admit = async (named: string): Promise<string> => trusting.admit(await approvedPath(named, key, access));
  // An approval covers a model's folder. Without one, each file is judged, since it may be a link to anywhere.
  const isApproved = resolveNamedPath(written, access.scope).permission !== undefined;
  return readPath(await admit(written), written, key, isApproved ? trusting : { ...trusting, admit });
}

/** The file that a chat names under `key`, once the user has approved it if it is hidden or outside the workspace. */
export async function approvedPath(named: string, key: string, access: TemplateAccess): Promise<string> {
  const { path: file, permission } = resolveNamedPath(named, access.scope);
  if (permission && !(await access.approve(permission))) {
    throw new Unloadable(`${permission.summary} Its ${key}, ${named}, needs your approval.`, 'not-approved');
  }
  return file;
}

async function askServer({ server }: TemplateAccess): Promise<Model> {
  if (!server) throw new Unloadable(`"${SERVER}" needs an endpoint of type llamacpp or llamacpp-raw.`);
  const answer = await server();
  if (!answer.ok) throw new Unloadable(answer.message, answer.kind);
  return answer;
}

async function readPath(file: string, written: string, key: SourceKey, reader: Reader): Promise<Model> {
  if (!existsSync(file)) throw new Unloadable(describeMissing(file, written, key));
  if (statSync(file).isDirectory()) return readModelFolder(file, reader);
  // The name as written tells the kind: in Hugging Face's cache, it is a link to a file named by a hash.
  const [folder, base] = [path.dirname(file), path.basename(written)];
  const isInFolder = path.basename(file) === base;
  if (/\.gguf$/i.test(base)) return (await import('./gguf')).readGguf(file);
  if (/\.json$/i.test(base)) {
    if (isInFolder && base === TOKENIZER_FILE) return readModelFolder(folder, reader);
    if (key === 'tokenizer' && !base.includes('config')) return { ...EMPTY_MODEL, vocabulary: { file, declared: [] } };
    return readModelFolder(folder, reader, path.basename(file));
  }
  const hasConfig = isInFolder && base === TEMPLATE_FILE && existsSync(path.join(folder, CONFIG_FILE));
  const model = hasConfig ? await readModelFolder(folder, reader) : EMPTY_MODEL;
  return { ...model, templates: new Map([['default', await readTemplateFile(file, reader)]]) };
}

function describeMissing(file: string, written: string, key: SourceKey): string {
  if (/^[\w-]+$/.test(written) && key === 'template') {
    return `There is no template named "${written}". The built-in ones are: ${BUILT_IN_NAMES.join(', ')}.`;
  }
  const mayBeRepo = /^\w[\w.-]*\/[\w.-]+$/.test(written) && !/\.(?:jinja2?|j2|json|gguf)$/.test(written);
  const hint = mayBeRepo ? ` For a model on Hugging Face, write hf:${written}.` : '';
  return `Cannot read the ${key} ${written}: there is no such file or folder (${file}).${hint}`;
}

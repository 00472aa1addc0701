// Where the `model` of the embedded endpoint is on this machine.
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import type { Chat } from '../../chat/types';
import type { Target } from '../../profiles/types';
import { resolvePath } from '../../trust/paths';
import { catchingProblems, Unloadable } from './files';
import { cachePath } from './hub-settings';
import { approvedPath } from './model';
import type { Model, TemplateAccess } from './types';

const HUB_WEIGHTS = /^hf:(\w[\w.-]*\/\w[\w.-]*)(?::(\w[\w.-]*))?$/;
const USUAL_QUANTIZATION = 'Q4_K_M';

export interface HubWeights {
  repo: string;
  /** In upper case, such as `Q4_K_M`. */
  quantization: string;
  /** Where its files are kept. The folder exists only once all of them are whole and checked. */
  folder: string;
}

/** Reads `hf:org/repo:quant`. */
export function hubWeights(model: string): HubWeights | undefined {
  const [, repo, written = USUAL_QUANTIZATION] = HUB_WEIGHTS.exec(model) ?? [];
  if (repo === undefined) return undefined;
  const quantization = written.toUpperCase();
  return { repo, quantization, folder: cachePath('weights', ...repo.split('/'), quantization) };
}

/** The GGUF file that `model` names. A path in the chat falls under the trust rules; the user's own does not. */
export async function weightsFile(model: string, chat: Chat, access: TemplateAccess): Promise<string> {
  const onHub = hubWeights(model);
  if (onHub) {
    if (!existsSync(onHub.folder))
      throw new Unloadable(`${model} has not been downloaded yet. Run the chat to get it.`, 'unnamed');
    // llama.cpp is given the first part of a split model, and finds the others itself.
    return path.join(onHub.folder, readdirSync(onHub.folder).sort().find(isGguf) ?? 'model.gguf');
  }
  if (model.startsWith('hf:') || !isGguf(model)) {
    throw new Unloadable(`"${model}" is no model for the embedded endpoint. Name a .gguf file, or hf:org/repo:quant.`);
  }
  const file =
    model === chat.model
      ? await approvedPath(model, 'model', access)
      : resolvePath(model.replace(/^~(?=[/\\])/, homedir()), process.cwd());
  access.onRead?.(file);
  if (!existsSync(file)) throw new Unloadable(`Cannot read the model ${model}: there is no such file (${file}).`);
  return file;
}

/** For the embedded endpoint, adds the templates and vocabulary inside its model's file. Nothing is downloaded. */
export function withWeights(access: TemplateAccess, chat: Chat, target: Target | undefined): TemplateAccess {
  if (access.weights || target?.profile.runsIn !== 'child-process') return access;
  const read = async (): Promise<Model> =>
    (await import('./gguf')).readGguf(await weightsFile(target.model!, chat, access));
  return { ...access, weights: () => catchingProblems(read) };
}

export function isGguf(file: string): boolean {
  return /\.gguf$/i.test(file);
}

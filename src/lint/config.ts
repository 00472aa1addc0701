import path from 'node:path';
import { positionsIn } from '../common/lines';
import { rangeOf } from '../json/locate';
import { parseDocument } from '../json/parse';
import { readTextFile, whyUnreadable } from '../files/text-file';
import { asObject, isObject, type JsonObject } from '../json/value';
import { allRules } from './registry';
import { didYouMean } from './suggest';
import { SEVERITIES } from './types';
import { guessOr, quote, quoteAll } from './wording';

const CONFIG_NAME = 'chatfile.json';

export interface Config {
  rules?: JsonObject;
  /** Why some or all of it has no effect, starting with the file's name. */
  problem?: string;
}

/** Reads the nearest chatfile.json at or above a folder. Each folder is looked at once. */
export function configFinder(): (folder: string) => Promise<Config> {
  const configs = new Map<string, Promise<Config>>();
  const find = (folder: string): Promise<Config> => {
    if (!configs.has(folder)) configs.set(folder, read(folder));
    return configs.get(folder)!;
  };
  const read = async (folder: string): Promise<Config> => {
    const file = path.join(folder, CONFIG_NAME);
    try {
      return await parseConfig(file, await readTextFile(file));
    } catch (error) {
      const isAbsent = ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '');
      if (!isAbsent) return { problem: `Cannot read ${file}: ${whyUnreadable(error)}.` };
      return path.dirname(folder) === folder ? {} : find(path.dirname(folder));
    }
  };
  return find;
}

async function parseConfig(file: string, text: string): Promise<Config> {
  const json = parseDocument(text);
  const at = (offset: number, message: string): string => {
    const { line, column } = positionsIn(text)(offset);
    return `${file}:${line}:${column}: ${message}`;
  };
  const [syntax] = json.problems;
  if (syntax) return { problem: at(syntax.start, syntax.message) };
  const rules = isObject(json.value) ? asObject(json.value.get('rules') ?? new Map()) : undefined;
  if (!rules) return { problem: at(0, 'Write it as {"rules": {"rule-id": "off"}}.') };
  const ids = (await allRules()).map(({ id }) => id);
  const settings = [...SEVERITIES, 'off'];
  for (const [id, setting] of rules) {
    const fault = !ids.includes(id)
      ? `There is no rule ${quote(id)}. ${guessOr(didYouMean(id, ids), 'Remove it.')}`
      : !settings.includes(setting as string) && `${quote(id)} must be one of ${quoteAll(settings)}.`;
    if (fault) return { rules, problem: at(rangeOf(json, ['rules', id]).start, fault) };
  }
  return { rules };
}

import { parseSettings, readText, settingsOf, type Settings } from '../source/files';
import { ranksOf } from './byte-pairs';
import { isTekken, tekkenDefinition } from './tekken';
import type { Definition } from './types';

/** Reads a `tokenizer.json` or a `tekken.json`, whatever it is called. */
export async function jsonDefinition(file: string): Promise<Definition> {
  const settings = parseSettings(await readText(file), file);
  return isTekken(settings) ? tekkenDefinition(settings) : tokenizerJsonDefinition(settings);
}

function tokenizerJsonDefinition(settings: Settings): Definition {
  const { vocab, merges, ...model } = settingsOf(settings.model);
  const ids = new Map<string, number>();
  // A Unigram model lists pairs of a token and its score.
  if (Array.isArray(vocab)) vocab.forEach(([token]: [string], id) => ids.set(token, id));
  else for (const token in settingsOf(vocab)) ids.set(token, (vocab as Settings)[token] as number);
  if (!Array.isArray(merges)) return { settings, ids };
  return { settings: { ...settings, model }, ids, rankOf: ranksOf(merges as string[]) };
}

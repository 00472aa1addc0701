// What some models refuse, though their API knows it. A model whose name is not recognised gets every setting.
import type { Setting } from './settings';
import type { Profile } from './types';

export const MISTRAL_FAMILY = /(?:mis|mix|minis|codes|devs|magis|pix)tral/i;

/** 4.5 for `claude-haiku-4-5-20251001`, and 0 for a name that tells nothing. */
export function claudeVersion(model = ''): number {
  const [, major = '0', minor = '0'] = /claude-[a-z]+-(\d+)(?:[-.](\d)(?!\d))?/.exec(model) ?? [];
  return Number(`${major}.${minor}`);
}

/** 2.5 for `gemini-2.5-flash`. A name that tells nothing, such as `gemini-flash-latest`, counts as the newest. */
export function geminiVersion(model = ''): number {
  return Number(/gemini-(\d+(?:\.\d)?)-/.exec(model)?.[1] ?? Infinity);
}

/** 5.4 for `gpt-5.4-mini`, and 0 for a name that tells nothing. The o series counts as 5, whose rules it shares. */
export function gptVersion(model = ''): number {
  if (/^(?:ft:)?o\d/.test(model)) return 5;
  return Number(/^(?:ft:)?gpt-(\d(?:\.\d)?)(?!\d)/.exec(model)?.[1] ?? 0);
}

/** Claude lost prefixes at 4.6, sampling at 4.7, and forced calls at 5.1, though Haiku kept those. */
export function narrowedToClaude(profile: Profile, model: string): Profile {
  const version = claudeVersion(model);
  if (version < 4.6) return profile;
  const forces = version < 5.1 || model.includes('haiku');
  return {
    ...without(profile, version > 4.6 ? ['temperature', 'top_p', 'top_k'] : []),
    prefix: undefined,
    toolChoices: profile.toolChoices.filter((choice) => forces || choice === 'none'),
  };
}

export function without(profile: Profile, refused: Setting[]): Profile {
  if (refused.length === 0) return profile;
  const settings = { ...profile.settings };
  for (const setting of refused) delete settings[setting];
  return { ...profile, settings };
}

import type { Profile } from './types';

/** 4.5 for `claude-haiku-4-5-20251001`, and 0 for a name that tells nothing. */
export function claudeVersion(model = ''): number {
  const [, major = '0', minor = '0'] = /claude-[a-z]+-(\d+)(?:[-.](\d)(?!\d))?/.exec(model) ?? [];
  return Number(`${major}.${minor}`);
}

/** The profile less what this model refuses. Claude lost prefixes at 4.6, sampling at 4.7, and forced calls at 5.1. */
export function narrowedTo(model: string | undefined, profile: Profile): Profile {
  const version = claudeVersion(model);
  if (version < 4.6) return profile;
  const sampling = version > 4.6 && { temperature: undefined, top_p: undefined, top_k: undefined };
  const toolChoices = profile.toolChoices.filter((choice) => version < 5.1 || choice === 'none');
  return { ...profile, prefix: undefined, toolChoices, settings: { ...profile.settings, ...sampling } };
}

import type { Profile } from './types';

/** 4.5 for `claude-haiku-4-5-20251001`, and 0 for a name that tells nothing. */
export function claudeVersion(model = ''): number {
  const [, major = '0', minor = '0'] = /claude-[a-z]+-(\d+)(?:[-.](\d)(?!\d))?/.exec(model) ?? [];
  return Number(`${major}.${minor}`);
}

/** The profile less what this model refuses: Claude continues no message from 4.6 on, and takes no sampling after. */
export function narrowedTo(model: string | undefined, profile: Profile): Profile {
  const version = claudeVersion(model);
  if (version < 4.6) return profile;
  const sampling = version > 4.6 && { temperature: undefined, top_p: undefined, top_k: undefined };
  return { ...profile, prefix: undefined, settings: { ...profile.settings, ...sampling } };
}

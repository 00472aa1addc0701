// What some models refuse, though their API knows it. A name that tells nothing changes nothing.
import type { Chat } from '../chat/types';
import type { JsonObject } from '../json/value';
import type { Setting } from './settings';
import type { Profile } from './types';

export const MISTRAL_FAMILY = /(?:mis|mix|minis|codes|devs|magis|pix)tral/i;

/** 4.5 for `claude-haiku-4-5-20251001`, and 0 for a name that tells nothing. */
export function claudeVersion(model = ''): number {
  const [, major = '0', minor = '0'] = /claude-[a-z]+-(\d+)(?:[-.](\d)(?!\d))?/.exec(model) ?? [];
  return Number(`${major}.${minor}`);
}

/** 5.4 for `gpt-5.4-mini`, and 0 for a name that tells nothing. The o series counts as 5, whose rules it shares. */
export function gptVersion(model = ''): number {
  if (/^(?:ft:)?o\d/.test(model)) return 5;
  return Number(/^(?:ft:)?gpt-(\d(?:\.\d)?)(?!\d)/.exec(model)?.[1] ?? 0);
}

/** From GPT-5.4 on, Chat Completions takes tools only from a model that does not reason. */
export function toolsStopReasoning(model: string | undefined, { tools }: Chat): boolean {
  return tools.length > 0 && gptVersion(model) >= 5.4;
}

/** The profile less what this model refuses in this chat. */
export function narrowed(profile: Profile, model = '', chat: Chat, extraBody: JsonObject | undefined): Profile {
  if (profile.name !== 'openai') return narrowedToClaude(profile, model);
  const effort = extraBody?.get('reasoning_effort') ?? chat.root.get('reasoning_effort') ?? undefined;
  return without(profile, refusedByGpt(model, effort, toolsStopReasoning(model, chat)));
}

/** Claude lost prefixes at 4.6, sampling at 4.7, and forced calls at 5.1, though Haiku kept those. */
function narrowedToClaude(profile: Profile, model: string): Profile {
  const version = claudeVersion(model);
  if (version < 4.6) return profile;
  const forces = version < 5.1 || model.includes('haiku');
  return {
    ...without(profile, version > 4.6 ? ['temperature', 'top_p', 'top_k'] : []),
    prefix: undefined,
    toolChoices: profile.toolChoices.filter((choice) => forces || choice === 'none'),
  };
}

function refusedByGpt(model: string, effort: unknown, isStopped: boolean): Setting[] {
  const version = gptVersion(model);
  if (version === 0) return [];
  if (version < 5 || model.startsWith('gpt-5-chat')) return ['reasoning_effort'];
  const refused: Setting[] = ['frequency_penalty', 'presence_penalty', 'logit_bias'];
  if (!/^(?:o1|o3-mini)/.test(model)) refused.push('stop');
  // GPT-5.1 brought the effort "none", and up to 5.4 it is the default.
  const restsByDefault = version > 5 && version < 5.5 && !model.includes('-chat');
  const rests = isStopped || (effort === undefined ? restsByDefault : effort === 'none');
  if (!rests) refused.push('temperature', 'top_p', 'logprobs', 'top_logprobs');
  return refused;
}

function without(profile: Profile, refused: Setting[]): Profile {
  if (refused.length === 0) return profile;
  const settings = { ...profile.settings };
  for (const setting of refused) delete settings[setting];
  return { ...profile, settings };
}

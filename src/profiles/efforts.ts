// The efforts of reasoning that each model has, as the model tables of @ai-sdk/openai and @ai-sdk/anthropic list them.
import { claudeVersion, gptVersion } from './models';
import type { Target } from './types';

const USUAL = ['low', 'medium', 'high'];

/** From GPT-6 on, these models always reason. */
export const NO_EFFORT_NONE = /^gpt-6(?:\.\d)?-astra|^gpt-6\.\d-sol/;

/**
 * Nothing if they are not known. Claude's are given only for a request in Anthropic's own form, since Chatfile turns any
 * effort of a chat file into one that the model has.
 */
export function effortsOf({ profile, model = '' }: Target, isOwnForm: boolean): string[] | undefined {
  if (profile.limits?.vendor === 'OpenAI') return effortsOfGpt(model);
  const version = isOwnForm && profile.limits?.claudeSettings ? claudeVersion(model) : 0;
  if (version === 0) return undefined;
  return [...USUAL, ...(version >= 4.7 ? ['xhigh'] : []), ...(version >= 4.6 ? ['max'] : [])];
}

function effortsOfGpt(model: string): string[] | undefined {
  const version = gptVersion(model);
  // A model newer than these tables may have any.
  if (version < 5 || version > 6.3 || /^o\d.*-(?:pro|deep-research)/.test(model)) return undefined;
  if (model.includes('-chat')) return ['medium'];
  if (model.includes('-pro')) return version === 5 ? ['high'] : version < 5.6 ? ['medium', 'high', 'xhigh'] : undefined;
  if (version === 5) return /^(?:ft:)?o\d|-codex/.test(model) ? USUAL : ['minimal', ...USUAL];
  const alwaysReasons = NO_EFFORT_NONE.test(model) || model.startsWith('gpt-5.2-codex');
  const hasExtraHigh = version >= 5.2 || model.includes('codex-max');
  return [
    ...(alwaysReasons ? [] : ['none']),
    ...USUAL,
    ...(hasExtraHigh ? ['xhigh'] : []),
    ...(version >= 5.6 ? ['max'] : []),
  ];
}

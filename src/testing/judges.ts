// The judge of a test: a model, or the verdicts in a take.
import type { Chat } from '../chat/types';
import { problem } from '../common/result';
import type { Judge } from '../judge/judge';
import { judgeSettings, type JudgeChoice } from '../judge/settings';
import { resolveTarget } from '../profiles/target';
import { HOW_TO_RECORD } from '../recording/recording';
import type { Take } from '../recording/take';
import type { Verdicts } from '../recording/verdicts';
import type { ReplaySetup } from './replay';
import type { TestHost } from './test-file';

/** With `verdicts`, it asks only what they do not hold, and adds the answer to them. */
export function liveJudge(
  chat: Chat,
  { setup, connect }: Pick<TestHost, 'setup' | 'connect'>,
  verdicts?: Verdicts,
): Judge {
  return async (question, signal) => {
    const settings = judgeSettings(chat, setup.choice, setup.judge);
    const ask: Judge = async () => {
      const target = resolveTarget(settings.chat, settings.choice);
      if (!target.ok) return target;
      const endpoint = await connect(target.value, { templates: setup.templates });
      if (!endpoint.ok) return endpoint;
      const isSlow = target.value.profile.runsIn === 'child-process';
      return (await import('../judge/judge')).askJudge(endpoint.value, settings.chat, question, signal, isSlow);
    };
    return (verdicts?.remembering(ask, settings.name) ?? ask)(question, signal);
  };
}

export function recordedJudge(chat: Chat, setup: ReplaySetup, take: Take, onMissing: () => void): Judge {
  return (question) => {
    const verdict = take.verdicts?.get(question, judgeSettings(chat, setup.choice, judgeFor(chat, setup, take)).name);
    if (!verdict) onMissing();
    return Promise.resolve(verdict ?? problem('stale', `None is recorded. Record it ${HOW_TO_RECORD}.`));
  };
}

/** A judge that only flags named when the test was recorded is still the one that is meant. */
export function judgeFor(chat: Chat, { choice, judge }: ReplaySetup, take: Take): JudgeChoice | undefined {
  return judgeSettings(chat, choice, judge).isNamed ? judge : take.judge;
}

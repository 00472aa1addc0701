import { adjustmentsIn } from '../adjustments';
import { question } from '../examples';
import type { Rule } from '../types';
import { unsupportedSetting } from './unsupported-setting';
import { unsupportedToolChoice } from './unsupported-tool-choice';

export const changedSetting: Rule = {
  id: 'changed-setting',
  severity: 'warning',
  summary: 'A setting is not sent as it is written.',
  explanation:
    'Some settings are refused only by one model, or only beside another setting. Chatfile then sends the nearest ' +
    'request that is taken, so the answer is not quite the one that the file asks for. ' +
    '`chatfile render --request` shows what is really sent.',
  example: { endpoint: 'gemini', model: 'gemini-3-pro', reasoning_effort: 'none', messages: [question] },
  *check(context) {
    const { chat, isRecord } = context;
    const changes = isRecord ? [] : adjustmentsIn(context).filter((one) => one.kind === 'setting');
    if (changes.length === 0) return;
    // These two rules say more about the keys that they cover, and offer fixes.
    const covered = [unsupportedSetting, unsupportedToolChoice].flatMap((rule) => [...rule.check(context)]);
    const isMalformedChoice = chat.toolChoice === undefined;
    for (const change of changes) {
      const [key] = change.path;
      if (!chat.root.has(String(key))) continue;
      if (covered.some(({ path }) => path[0] === key) || (key === 'tool_choice' && isMalformedChoice)) continue;
      yield { path: change.path, at: 'key', message: `The request differs from the file here. ${change.message}` };
    }
  },
};

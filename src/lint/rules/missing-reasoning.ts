import type { Message } from '../../chat/types';
import { valueAt } from '../../json/path';
import { geminiVersion } from '../../profiles/models';
import { calling, question, result } from '../examples';
import { setKey } from '../fixes';
import type { Finding, LintContext, Rule } from '../types';

const SIGNATURE = ['extra_content', 'google', 'thought_signature'];
const STAND_IN = 'skip_thought_signature_validator';

export const missingReasoning: Rule = {
  id: 'missing-reasoning',
  severity: 'warning',
  summary: 'A call lacks the signature or reasoning that its model wants back.',
  explanation:
    'From version 3 on, Gemini refuses a step since the last user message whose first call has no thought ' +
    'signature. While DeepSeek thinks, it refuses such a step without `reasoning_content`. Send back what the ' +
    "model gave. For a chat file, Chatfile sends Google's stand-in or an empty text, and the model may then " +
    'answer less well. What a run wrote is not reported.',
  example: { endpoint: 'gemini', model: 'gemini-3-pro', messages: [question, calling(), result()] },
  *check(context) {
    const { chat, limits, target, native, isRecord } = context;
    if (!target || chat.calls.length === 0 || (isRecord && !native)) return;
    const turn = chat.messages.slice(chat.messages.findLastIndex(({ role }) => role === 'user') + 1);
    const steps = turn.filter(({ calls, meta }) => calls.length > 0 && !meta);
    if (limits?.signsCalls && geminiVersion(target.model) >= 3)
      for (const step of steps) yield* unsigned(context, step);
    if (native || !target.profile.needsReasoningKey || !thinks(context)) return;
    for (const { path, raw } of steps) {
      if (raw.has('reasoning_content')) continue;
      const key = [...path, 'reasoning_content'];
      const message = `While it thinks, this model refuses a call whose "reasoning_content" is not sent back. Chatfile sends an empty text; send the model's own from your code.`;
      yield { path: key, message, fixes: [setKey(key, '')] };
    }
  },
};

function thinks({ chat: { root }, target }: LintContext): boolean {
  const thinking = valueAt(root, ['thinking', 'type']) ?? root.get('thinking');
  if (thinking === 'disabled' || thinking === false || root.get('reasoning_effort') === 'none') return false;
  return thinking !== undefined || !target!.model?.endsWith('-chat');
}

function* unsigned({ chat, native, placeOf }: LintContext, { calls }: Message): Iterable<Finding> {
  const [first] = calls;
  if (valueAt(first!.raw, SIGNATURE)) return;
  const path = [...first!.path, ...SIGNATURE];
  const name = [...first!.functionPath, 'name'];
  const isSure = chat.model !== undefined && geminiVersion(chat.model) < Infinity;
  const advice = native
    ? 'Send back the one that came with it.'
    : "Chatfile sends Google's stand-in; send the model's own from your code.";
  yield {
    path: name,
    place: native && placeOf(name),
    severity: native && isSure ? 'error' : undefined,
    message: `From version 3 on, Gemini refuses a call without its thought signature. ${advice}`,
    fixes: [
      { ...setKey(native ? placeOf(path).path : path, STAND_IN), title: "Add Google's stand-in for a signature" },
    ],
  };
}

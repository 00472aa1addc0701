import { rawMessages } from '../chat/read';
import type { Message } from '../chat/types';
import { citingPassages } from './citations';
import { RULES } from './registry';
import { schemaPlaces } from './schemas';
import { strictTools } from './strict';
import type { LintContext, Part, Rule } from './types';

const BITS: Record<Part, number> = {
  moreThanTalk: 1,
  tools: 2,
  strictTools: 4,
  schemas: 8,
  calls: 16,
  citations: 32,
  otherKeys: 64,
};

const rulesByParts: Rule[][] = [];

/** The rules that have something to look at. The records of a data set are mostly alike, and need few of them. */
export function applicableRules(context: LintContext): Rule[] {
  const parts = partsOf(context);
  return (rulesByParts[parts] ??= RULES.filter(({ needs }) => !needs || parts & BITS[needs]));
}

function partsOf(context: LintContext): number {
  const { chat } = context;
  const { root, messagesPath, tools, calls } = chat;
  const citations = citingPassages(chat).length > 0 ? BITS.citations : 0;
  if (isOnlyTalk(context)) return citations;
  const hasOtherKeys = root.size > Number(root.has(String(messagesPath[0]))) + Number(root.has('tools'));
  return (
    citations |
    BITS.moreThanTalk |
    (tools.length > 0 ? BITS.tools : 0) |
    (strictTools(context) ? BITS.strictTools : 0) |
    (schemaPlaces(chat).length > 0 ? BITS.schemas : 0) |
    (calls.length > 0 ? BITS.calls : 0) |
    (hasOtherKeys ? BITS.otherKeys : 0)
  );
}

function isOnlyTalk({ json, chat }: LintContext): boolean {
  const { root, messages } = chat;
  const isOnlyMessages = root.size === 1 && messages.length > 0 && messages.length === rawMessages(chat).length;
  return isOnlyMessages && !json.mayRepeatKeys && messages.every(isPlainText);
}

function isPlainText({ role, raw, content }: Message): boolean {
  const isSpeaker = role === 'user' || role === 'assistant' || role === 'system';
  return isSpeaker && raw.size === 2 && raw.get('role') === role && typeof content === 'string' && content !== '';
}

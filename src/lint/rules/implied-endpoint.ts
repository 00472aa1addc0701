import { question } from '../examples';
import { setKey } from '../fixes';
import type { Rule } from '../types';
import { quote } from '../wording';

export const impliedEndpoint: Rule = {
  id: 'implied-endpoint',
  severity: 'info',
  summary: "No endpoint is named, so the model's name chose the rules.",
  explanation:
    'A pasted request names a model and no endpoint. If the name is one that only its vendor uses, the request gets ' +
    "that vendor's rules. If another service hosts the model for you, name it with `endpoint` or `--endpoint`. " +
    'Nothing is ever sent to an endpoint that was only implied.',
  example: { model: 'gpt-4o', messages: [question] },
  *check({ chat, target, isImplied, isRecord, loaded }) {
    if (!isImplied || !target) return;
    const isTopLevel = !isRecord && loaded.placeOf([]).path.length === 0;
    yield {
      path: ['model'],
      message: `No endpoint is named, so this was checked by the rules of "${target.name}", as ${quote(chat.model!)} implies.`,
      fixes: isTopLevel ? [setKey(['endpoint'], target.name)] : [],
    };
  },
};

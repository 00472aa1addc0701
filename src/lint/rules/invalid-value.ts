import { valueAt } from '../../json/path';
import { isObject } from '../../json/value';
import { describeErrors } from '../../schemas/problems';
import { question } from '../examples';
import { isMisspelt, structureOf } from '../structure';
import type { Rule } from '../types';
import { valueFixes } from '../value-fixes';

export const invalidValue: Rule = {
  id: 'invalid-value',
  severity: 'error',
  summary: 'A value is missing, of the wrong type, or not one of those allowed.',
  explanation:
    'The file is checked against its JSON Schema, the same one that gives completion and hover. An optional key ' +
    'may be `null`, which reads as absent.',
  example: { temperature: '0.2', messages: [question] },
  readsWholeFile: true,
  *check(context) {
    const { json, chat } = context;
    const { errors } = structureOf(context);
    const isObjectOrEmpty = json.value === undefined || isObject(json.value);
    if (isObjectOrEmpty && !context.isBase && (valueAt(json.value, chat.messagesPath) ?? null) === null) {
      const isExplained = isMisspelt(context, [], 'messages') || isMisspelt(context, [], 'conversation');
      if (!isExplained) yield { path: chat.messagesPath, message: 'A chat file needs a "messages" list. Add one.' };
    }
    if (errors.length === 0) return;
    for (const problem of describeErrors(errors, json.value!)) {
      // The role-spelling rule has more to say about these.
      if (problem.keyword === 'enum' && problem.path.at(-1) === 'role') continue;
      yield {
        path: problem.path,
        message: problem.message,
        fixes: valueFixes(problem, valueAt(json.value, problem.path)!),
      };
    }
  },
};

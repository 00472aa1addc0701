import { asString } from '../../json/value';
import { calling, question, result } from '../examples';
import { changeTo } from '../fixes';
import type { Rule } from '../types';
import { quote } from '../wording';

export const resultNameMismatch: Rule = {
  id: 'result-name-mismatch',
  severity: 'warning',
  summary: 'A result names another tool than its call does.',
  explanation: 'The id decides which call a result answers, so either the name or the id is wrong.',
  example: { messages: [question, calling(), { ...result(), name: 'forecast' }] },
  *check({ chat }) {
    for (const { name, result } of chat.calls) {
      const written = asString(result?.raw.get('name'));
      if (!written || name === '' || written === name) continue;
      const path = [...result!.path, 'name'];
      yield {
        path,
        message: `This result answers a call of ${quote(name)}, not ${quote(written)}. Correct its name or its id.`,
        fixes: [changeTo(path, name)],
      };
    }
  },
};

import { pathAt } from '../../json/locate';
import { keysIn } from '../secrets';
import type { Rule } from '../types';

export const apiKey: Rule = {
  id: 'api-key',
  severity: 'error',
  summary: 'The file holds what looks like an API key.',
  explanation:
    'Chat files get committed and shared. Remove the key, and revoke it if the file has left your machine. Keys ' +
    "belong in the editor's secret storage (**Chatfile: Set API Key**) or in the environment; a handler's header " +
    'can read one as `${env:NAME}`. Messages and code frames never repeat the key.',
  example: { messages: [{ role: 'user', content: `My key is sk-${'0a1B'.repeat(6)}` }] },
  reads: 'text',
  *check({ json }) {
    for (const range of keysIn(json.text)) {
      yield {
        path: pathAt(json, range.start)?.path ?? [],
        at: { text: range },
        message:
          'This looks like an API key. Remove it, and revoke it if the file was shared. Keys go in "Chatfile: Set API Key" or the environment.',
        fixes: [{ title: 'Remove the key', safe: false, edits: () => [{ ...range, text: 'REDACTED' }] }],
      };
    }
  },
};

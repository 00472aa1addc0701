import { foreignFormat } from '../foreign';
import type { Rule } from '../types';

export const foreignFile: Rule = {
  id: 'foreign-file',
  severity: 'info',
  summary: 'The file belongs to another program, or is in another format.',
  explanation:
    'Other programs name their files `.chat.json` too. Such a file gets this one note in place of a flood of ' +
    'errors. If it holds a conversation, `chatfile convert` may be able to read it. In a `.jsonl` data set, a ' +
    'record that is no chat is an error. So is a request that cannot be checked, which must not pass for a sound one.',
  example: { requesterUsername: 'ada', requests: [] },
  *check({ json, isRecord }) {
    const format = foreignFormat(json.value);
    if (format === undefined) return;
    yield isRecord
      ? {
          path: [],
          severity: 'error',
          message: `This looks like ${format}. Each line of a data set must be one chat with "messages"; "chatfile convert" reads other formats.`,
        }
      : {
          path: [],
          severity: format.includes('request') ? 'error' : undefined,
          message: `This looks like ${format}, so it was not checked. If it holds a conversation, import it or run "chatfile convert".`,
        };
  },
};

import type { Chat } from '../../chat/types';
import { valueAt, type Path } from '../../json/path';
import { asArray } from '../../json/value';
import { remove } from '../fixes';
import type { Rule } from '../types';

const marked = { type: 'text', text: 'A long text.', cache_control: { type: 'ephemeral' } };

export const tooManyCacheMarks: Rule = {
  id: 'too-many-cache-marks',
  severity: 'error',
  summary: 'The request has more cache marks than the provider takes.',
  explanation:
    'Anthropic and Bedrock take four in all, counting those on tools, on messages and at the top level. A mark ' +
    'caches everything before it, so an earlier one is often not needed.',
  example: { endpoint: 'anthropic', messages: [{ role: 'user', content: [marked, marked, marked, marked, marked] }] },
  *check({ chat, limits }) {
    const most = limits?.maxCacheMarks;
    if (most === undefined) return;
    const marks = markPaths(chat);
    for (const path of marks.slice(most)) {
      const message = `${limits!.vendor} takes at most ${most} cache marks, and this request has ${marks.length}. Remove some.`;
      // Bedrock's mark is a block of its own, which has no content.
      const owner = path.slice(0, -1);
      const isBlock = valueAt(chat.root, [...owner, 'type']) === 'cachePoint';
      yield { path, at: 'key', message, fixes: [remove(isBlock ? owner : path, 'Remove this mark')] };
    }
  },
};

function markPaths({ root, tools, hostedTools, messages }: Chat): Path[] {
  // A tool that Anthropic defines and the client runs is in both lists.
  const entries = new Map([...hostedTools, ...tools].map((tool) => [tool.path[1], tool]));
  const owners = [...entries.values()].flatMap(({ path }): Path[] => [path, [...path, 'function']]);
  for (const { path, content, calls } of messages) {
    owners.push(
      ...(asArray(content)?.map((_, i) => [...path, 'content', i]) ?? []),
      ...calls.map((call) => call.path),
      path,
    );
  }
  return [...owners, []].map((owner) => [...owner, 'cache_control']).filter((path) => valueAt(root, path));
}

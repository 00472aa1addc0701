import type { JsonLike } from '../../json/value';
import type { Insertion } from './types';
import type { Written } from './written';

/**
 * For an API whose results are blocks of the user's next turn. The block joins the results that are there, or else gets
 * a turn of its own. `key` is where a turn has its blocks.
 */
export function inNextTurn(turns: Written, call: Written, key: string, block: JsonLike): Insertion {
  const index = Number(call.path[turns.path.length]) + 1;
  const next = turns.items[index];
  return next?.get('role').text === 'user' && Array.isArray(next.get(key).value)
    ? { list: next.get(key).path, index: 0, item: block }
    : { list: turns.path, index, item: { role: 'user', [key]: [block] } };
}

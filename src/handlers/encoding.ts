import { isEncoding } from '../files/text-file';
import type { Definition } from './kind';

/** Follows the reason why a table or a searched file is not UTF-8. */
export const ENCODING_ADVICE =
  'save it as UTF-8, or set the handler\'s "encoding" to the one that it has, such as "windows-1252", "gbk" or "shift_jis"';

/** The `encoding` of a `table` or `search` handler. */
export function encodingOf({ key, spec }: Definition): string | undefined {
  const encoding = spec.get('encoding');
  if (encoding === undefined || (typeof encoding === 'string' && isEncoding(encoding))) return encoding;
  throw new Error(`The "encoding" for "${key}" must be the name of one, such as "windows-1252", "gbk" or "shift_jis".`);
}

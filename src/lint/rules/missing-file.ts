import { existsSync } from 'node:fs';
import { valueAt } from '../../json/path';
import { printAsText } from '../../json/print';
import { namedPathsIn } from '../../load/rebase';
import { resolveNamedPath } from '../../trust/paths';
import { withTool } from '../examples';
import type { FileRule, Finding } from '../types';
import { quote } from '../wording';

export const missingFile: FileRule = {
  id: 'missing-file',
  severity: 'error',
  summary: 'A handler or a check names a file or folder that does not exist.',
  explanation:
    'A run would stop at the first call that needs it. The path of a `table`, `search`, `function` or `cwd` is ' +
    'relative to the file that it is written in. One that is hidden, or outside the workspace, is looked for only ' +
    'once you have approved it.',
  example: withTool({}, { handlers: { weather: { table: 'weather.csv' } } }),
  readsWholeFile: true,
  async check({ chat, scope, approve, placeOf }) {
    const findings: Finding[] = [];
    for (const { kind, path } of namedPathsIn(chat.root)) {
      // template-unavailable reports these.
      if (kind === 'model') continue;
      const nameOf = (value: string): string => (kind === 'function' ? value.replace(/#[^#/\\]*$/, '') : value);
      const named = resolveNamedPath(nameOf(valueAt(chat.root, path) as string), scope);
      if ((named.permission && !(await approve(named.permission))) || existsSync(named.path)) continue;
      const place = placeOf(path);
      const written = nameOf(printAsText(valueAt(place.file.json.value, place.path)!));
      const what = kind === 'search' || kind === 'folder' ? 'folder' : 'file';
      findings.push({
        path,
        message: `There is no ${what} ${quote(written)}. The path starts from this file's folder.`,
      });
    }
    return findings;
  },
};

import type { Path } from '../json/path';
import { adjustmentsIn } from './adjustments';
import type { LintContext } from './types';

/** The key as it is written, which in a provider's own request is not the chat's. */
export function writtenKey({ placeOf }: LintContext, path: Path): string {
  return `"${placeOf(path).path.at(-1)}"`;
}

/** Whether Chatfile changes one of these settings on the way out, which another rule reports. */
export function isRepaired(context: LintContext, ...keys: string[]): boolean {
  return (
    !context.native &&
    adjustmentsIn(context).some(({ kind, path }) => kind === 'setting' && keys.includes(String(path[0])))
  );
}

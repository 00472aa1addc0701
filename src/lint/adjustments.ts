import { adjustmentsFor } from '../endpoints/request';
import type { Adjustment } from '../outgoing/adjustments';
import { memoizeLast } from './memo';
import type { LintContext } from './types';

/** How the chat's next request would differ from the file. Several rules ask, and the request is built once. */
export const adjustmentsIn = memoizeLast(({ chat, target }: LintContext): Adjustment[] =>
  target ? adjustmentsFor(chat, target) : [],
);

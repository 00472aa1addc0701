import type { FileRule, Rule } from './types';

export const RULES: readonly Rule[] = [];

/** They bring in the template engine, so they load only when a file is checked with them. */
export function loadFileRules(): Promise<readonly FileRule[]> {
  return Promise.resolve([]);
}

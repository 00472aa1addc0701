import type { ChatFile } from '../chat/read';
import { BUILT_IN } from '../profiles/profiles';
import { lint, type LintOptions } from './lint';
import type { Diagnostic } from './types';

export interface ProviderReport {
  /** What is wrong whichever provider gets the file. */
  common: Diagnostic[];
  /** What each provider adds to that. */
  providers: { endpoint: string; title: string; diagnostics: Diagnostic[] }[];
}

/** Checks a file against every built-in endpoint whose limits are known. */
export function checkProviders(file: ChatFile, options: LintOptions): ProviderReport {
  const all = BUILT_IN.filter(({ limits }) => limits).map(({ name, title }) => ({
    endpoint: name,
    title,
    diagnostics: lint(file, { ...options, endpoint: name }),
  }));
  const keyOf = ({ rule, start, severity, message }: Diagnostic): string => `${rule} ${start} ${severity} ${message}`;
  const keySets = all.map(({ diagnostics }) => new Set(diagnostics.map(keyOf)));
  const isCommon = (diagnostic: Diagnostic): boolean => keySets.every((keys) => keys.has(keyOf(diagnostic)));
  return {
    common: all[0]!.diagnostics.filter(isCommon),
    providers: all.map((one) => ({ ...one, diagnostics: one.diagnostics.filter((each) => !isCommon(each)) })),
  };
}

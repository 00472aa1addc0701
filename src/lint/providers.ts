import type { LoadedChat } from '../chat/loaded';
import { BUILT_IN } from '../profiles/profiles';
import { keyOf, lint, type LintOptions } from './lint';
import type { Diagnostic } from './types';

export interface ProviderReport {
  /** What is wrong whichever provider gets the file. */
  common: Diagnostic[];
  /** What each provider adds to that. */
  providers: { endpoint: string; title: string; diagnostics: Diagnostic[] }[];
}

/** Checks a file against every built-in endpoint whose limits are known. */
export async function checkProviders(loaded: LoadedChat, options: LintOptions): Promise<ProviderReport> {
  const all: ProviderReport['providers'] = [];
  for (const { name, title, limits } of BUILT_IN) {
    if (limits) all.push({ endpoint: name, title, diagnostics: await lint(loaded, { ...options, endpoint: name }) });
  }
  const wordsOf = (diagnostic: Diagnostic): string => `${keyOf(diagnostic)} ${diagnostic.message}`;
  const saidByEach = all.map(({ diagnostics }) => new Set(diagnostics.map(wordsOf)));
  const isCommon = (diagnostic: Diagnostic): boolean => saidByEach.every((said) => said.has(wordsOf(diagnostic)));
  return {
    common: all[0]!.diagnostics.filter(isCommon),
    providers: all.map((one) => ({ ...one, diagnostics: one.diagnostics.filter((each) => !isCommon(each)) })),
  };
}

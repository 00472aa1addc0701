import { withEdits } from '../chat/joined';
import type { FileEdit, LoadedChat } from '../chat/loaded';
import { countAtOrBelow } from '../common/sorted';
import { lint, type LintOptions } from './lint';
import type { Diagnostic } from './types';

const MAX_ROUNDS = 20;

/**
 * Applies every safe fix, in whichever of the chat's files it belongs. One that collides with another, or that another
 * brings to light, goes in a later round. Nothing is saved: compare the `sources` of the result with the original's.
 */
export async function fixAll(
  original: LoadedChat,
  options: LintOptions,
): Promise<{ loaded: LoadedChat; diagnostics: Diagnostic[] }> {
  let loaded = original;
  for (let round = 0; ; round++) {
    const diagnostics = await lint(loaded, options);
    const edits = round < MAX_ROUNDS && isSound(loaded) ? safeEdits(diagnostics) : [];
    if (edits.length === 0) return { loaded, diagnostics };
    loaded = withEdits(loaded, edits);
    if (!isSound(loaded)) throw new Error('A fix broke the JSON, so nothing was changed.');
  }
}

function isSound({ sources }: LoadedChat): boolean {
  return sources.every(({ json }) => json.problems.length === 0);
}

/** The edits of as many safe fixes as do not touch each other. */
function safeEdits(diagnostics: readonly Diagnostic[]): FileEdit[] {
  const byFile = new Map<string, { taken: FileEdit[]; starts: number[] }>();
  const collides = ({ file, start, end }: FileEdit): boolean => {
    const { taken = [], starts = [] } = byFile.get(file) ?? {};
    return (taken[countAtOrBelow(starts, end) - 1]?.end ?? -1) >= start;
  };
  // A fix that mends several findings at once is one object, shared by them.
  for (const fix of new Set(diagnostics.map(({ fixes }) => fixes.find(({ safe }) => safe)))) {
    const edits = fix?.edits() ?? [];
    if (edits.some(collides)) continue;
    for (const edit of edits) {
      if (!byFile.has(edit.file)) byFile.set(edit.file, { taken: [], starts: [] });
      const { taken, starts } = byFile.get(edit.file)!;
      const index = countAtOrBelow(starts, edit.start);
      taken.splice(index, 0, edit);
      starts.splice(index, 0, edit.start);
    }
  }
  return [...byFile.values()].flatMap(({ taken }) => taken);
}

import { readChatFile, type ChatFile } from '../chat/read';
import { applyEdits, type TextEdit } from '../json/edit';
import type { JsonDocument } from '../json/parse';
import { countAtOrBelow } from '../common/sorted';
import { lint, type LintOptions } from './lint';
import { memoizeLast } from './memo';
import type { Diagnostic } from './types';

const MAX_ROUNDS = 20;

/** Applies every safe fix. One that collides with another, or that another brings to light, goes in a later round. */
export function fixAll(original: ChatFile, options: LintOptions): { file: ChatFile; diagnostics: Diagnostic[] } {
  let file = original;
  for (let round = 0; ; round++) {
    const diagnostics = lint(file, options);
    const edits = round < MAX_ROUNDS ? safeEdits(file.json, diagnostics) : [];
    if (edits.length === 0) return { file, diagnostics };
    const fixed = readChatFile(applyEdits(file.json.text, edits));
    if (fixed.json.problems.length > 0) throw new Error('A fix broke the JSON, so nothing was changed.');
    file = fixed;
  }
}

/** The edits of as many safe fixes as do not touch each other. */
function safeEdits(json: JsonDocument, diagnostics: readonly Diagnostic[]): TextEdit[] {
  if (json.problems.length > 0) return [];
  const taken: TextEdit[] = [];
  const starts: number[] = [];
  // A fix that mends several findings at once is one object, shared by them.
  for (const fix of new Set(diagnostics.map(({ fixes }) => fixes.find(({ safe }) => safe)))) {
    const edits = fix ? withLayout(json, fix.edits(json)) : [];
    if (edits.some(({ start, end }) => (taken[countAtOrBelow(starts, end) - 1]?.end ?? -1) >= start)) continue;
    for (const edit of edits) {
      const index = countAtOrBelow(starts, edit.start);
      taken.splice(index, 0, edit);
      starts.splice(index, 0, edit.start);
    }
  }
  return taken;
}

/** A text that is one line, as a record of a data set must be, stays one line. */
export function withLayout(json: JsonDocument, edits: TextEdit[]): TextEdit[] {
  return isOneLine(json) ? edits.map((edit) => ({ ...edit, text: edit.text.replace(/\r?\n\s*/g, '') })) : edits;
}

const isOneLine = memoizeLast(({ text }: JsonDocument) => !text.trim().includes('\n'));

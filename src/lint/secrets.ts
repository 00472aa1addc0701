import { applyEdits } from '../json/edit';
import type { Range } from '../json/parse';

const PREFIXED = /sk-[\w-]{20,}|AIza[\w-]{35}|(?:hf|gsk|ghp)_[A-Za-z0-9]{30,}|xai-[A-Za-z0-9]{40,}/g;

/** Mistral's and Cohere's keys have no prefix, so only what stands before one gives it away. */
const LABELLED = /(?:api[_-]?key\\?["']?\s{0,3}[:=]\s{0,3}\\?["']?|bearer )([\w-]{24,})/gi;

const PLACEHOLDER = /xxxxxx|your|example|placeholder|redacted/i;

/** Where a text holds what looks like a real API key. */
export function keysIn(text: string): Range[] {
  const found = new Map<number, Range>();
  for (const pattern of [PREFIXED, LABELLED]) {
    pattern.lastIndex = 0;
    for (let match; (match = pattern.exec(text));) {
      const key = match[1] ?? match[0];
      const end = match.index + match[0].length;
      const start = end - key.length;
      // A prefix turns up by chance inside words, paths and base64. An escape such as \n is no part of a word.
      const isInsideWord = /(?<!\\)[\w+/-]$/.test(text.slice(Math.max(0, start - 2), start));
      if (!isInsideWord && /[A-Za-z\d]{16}/.test(key) && !PLACEHOLDER.test(key)) found.set(end, { start, end });
    }
  }
  return [...found.values()].sort((a, b) => a.start - b.start);
}

/** The same length of text, so that a message or code frame shows where a key is without repeating it. */
export function withKeysHidden(text: string): string {
  const edits = keysIn(text).map((key) => ({ ...key, text: '*'.repeat(key.end - key.start) }));
  return applyEdits(text, edits);
}

import { applyEdits } from '../json/edit';
import type { Range } from '../json/parse';
import { matchAt, testAt } from '../common/sticky';
import { isMixedCase, isStandIn, looksRandom, startsWithVendorKey } from '../trust/secret-shapes';

const MIN_LENGTH = 23;
const WORD = /[\w-]+/y;
const IN_WORD = Array.from({ length: 128 }, (_, code) => testAt(WORD, String.fromCharCode(code), 0));

const AFTER_LABEL = /(?<=api[_-]?key\\?["']?\s{0,3}[:=]\s{0,3}\\?["']?|bearer )/iy;

/** Mistral's keys are 32 letters and digits, and Cohere's 40. So are many ids, so a word before one must give it away. */
const BARE = /^[a-z\d]{32}(?:[a-z\d]{8})?$/i;
const AFTER_HINT = /(?<=(?:\bkey|api_?key|密钥|mistral|cohere|"endpoint")[^\n,{}[\]]{0,24})/iy;

/** Where a text holds what looks like a real API key. */
export function keysIn(text: string): Range[] {
  return longWordsIn(text).filter(({ start, end }) => {
    const word = text.slice(start, end);
    // A prefix turns up by chance inside paths and base64.
    if (/[+/]/.test(text.charAt(start - 1)) || isStandIn(word)) return false;
    if (startsWithVendorKey(word) || testAt(AFTER_LABEL, text, start)) return looksRandom(word);
    return isMixedCase(word) && BARE.test(word) && testAt(AFTER_HINT, text, start);
  });
}

/** Tests the position where a key would end and scans back from there, so most of a text is skipped. */
function longWordsIn(text: string): Range[] {
  const words: Range[] = [];
  for (let start = 0; start + MIN_LENGTH <= text.length;) {
    let at = start + MIN_LENGTH;
    while (at > start && IN_WORD[Math.min(text.charCodeAt(at - 1), 127)]) at--;
    if (at === start) {
      at += matchAt(WORD, text, start)![0].length;
      // An escape such as \n is no part of a word.
      words.push({ start: text[start - 1] === '\\' ? start + 1 : start, end: at });
    }
    start = at;
  }
  return words;
}

/** The same length of text, so that a message or code frame shows where a key is without repeating it. */
export function withKeysHidden(text: string): string {
  const edits = keysIn(text).map((key) => ({ ...key, text: '*'.repeat(key.end - key.start) }));
  return applyEdits(text, edits);
}

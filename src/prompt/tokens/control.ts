import type { Range } from '../../json/parse';
import type { LoadedTemplate } from '../source/load';

/** What a control token looks like, for a template whose tokenizer is not known. */
const SHAPE =
  /<[|｜][^\s<>|｜]{1,40}[|｜]>|<\/?s>|<(?:bos|eos|BOS_TOKEN|start_of_turn|end_of_turn)>|\[\/?(?:INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_CALLS|TOOL_RESULTS|TOOL_CONTENT|CALL_ID|ARGS|THINK)\]/g;

const patterns = new Map<string, RegExp>();

/** Matches any of the words, the longest first, as tokenizers do. */
export function anyOf(words: Iterable<string>): RegExp {
  const sorted = [...new Set(words)].filter(Boolean).sort((a, b) => b.length - a.length);
  return new RegExp(sorted.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|') || '(?!)', 'g');
}

/** The control tokens in a text: those that the model lists, and those that its template writes. */
export function controlRanges(text: string, loaded: LoadedTemplate): Range[] {
  const words = [...loaded.controlTokens, ...(loaded.text?.source.match(SHAPE) ?? [])];
  const key = words.join('\n');
  if (!patterns.has(key)) {
    if (patterns.size > 8) patterns.clear();
    patterns.set(key, anyOf(words));
  }
  return Array.from(text.matchAll(patterns.get(key)!), (match) => ({
    start: match.index,
    end: match.index + match[0].length,
  }));
}

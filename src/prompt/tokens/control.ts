import type { Range } from '../../json/parse';
import { cachedByFile, parseSettings, readText, settingsOf } from '../source/files';
import type { LoadedTemplate } from '../source/load';

/** What a control token looks like, for a template whose tokenizer is not known. */
const SHAPE =
  /<[|｜][^\s<>|｜]{1,40}[|｜]>|<\/?s>|<(?:bos|eos|BOS_TOKEN|start_of_turn|end_of_turn)>|\[\/?(?:INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_CALLS|TOOL_RESULTS|TOOL_CONTENT|CALL_ID|ARGS|THINK)\]/g;

const specialTokensIn = cachedByFile(async (file): Promise<string[]> => {
  // `special_tokens` is where a `tekken.json` lists them.
  const { added_tokens, special_tokens } = parseSettings(await readText(file), file);
  const listed = Object.values(settingsOf(added_tokens ?? special_tokens)).map(settingsOf);
  const texts = listed.map(({ special, content, token_str }) => (special ? content : token_str));
  return texts.filter((text) => typeof text === 'string');
});

const patterns = new Map<string, RegExp>();

/** Matches any of the words, the longest first, as tokenizers do. */
export function anyOf(words: Iterable<string>): RegExp {
  const sorted = [...new Set(words)].filter(Boolean).sort((a, b) => b.length - a.length);
  return new RegExp(sorted.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|') || '(?!)', 'g');
}

/** The control tokens in a text: those that the model lists, and those that its template writes. */
export async function controlRanges(text: string, loaded: LoadedTemplate): Promise<Range[]> {
  // A vocabulary is slow to read, and a config that lists tokens lists the same ones. Counting reports a broken one.
  const { vocabulary, listsTokens } = loaded;
  const added = !vocabulary || listsTokens ? [] : await specialTokensIn(vocabulary.file).catch(() => []);
  const words = [...loaded.controlTokens, ...added, ...(loaded.text?.source.match(SHAPE) ?? [])];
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

// A GGUF file's vocabulary, read as llama.cpp reads it. The file only names its way of cutting text into words.
import type { Settings } from '../source/files';
import { readHeader, type Header } from '../source/gguf-header';
import { byteLevelSettings, GPT2_WORDS, ranksOf } from './byte-pairs';
import type { Definition } from './types';

function words(letters: string, number: string): string {
  const endings = "'(?:[sStTmMdD]|[rRvV][eE]|[lL][lL])";
  return String.raw`${endings}|[^\r\n\p{L}\p{N}]?[${letters}]+|${number}| ?[^\s${letters}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;
}

const DIGIT = '\\p{N}';
const LLAMA3 = [words('\\p{L}', `${DIGIT}{1,3}`)];
const QWEN2 = [words('\\p{L}', DIGIT)];
const DIGITS_THEN_GPT2 = [DIGIT, GPT2_WORDS];

/** Only those that have been compared with llama.cpp. For some others, its patterns are not the model's own. */
const PATTERNS = new Map(
  Object.entries({
    'llama-bpe': LLAMA3,
    'smaug-bpe': LLAMA3,
    qwen2: QWEN2,
    'deepseek-r1-qwen': QWEN2,
    qwen35: [words('\\p{L}\\p{M}', DIGIT)],
    'command-r': DIGITS_THEN_GPT2,
    smollm: DIGITS_THEN_GPT2,
    starcoder: DIGITS_THEN_GPT2,
    refact: DIGITS_THEN_GPT2,
    'gpt-2': [GPT2_WORDS],
  }),
);

/** llama.cpp takes these for control tokens whatever the file says, as it does with the ordinary `</s>` of Qwen. */
const ENDINGS = new Set(
  `</s> <eos> <EOT> _<EOT> [EOT] [EOS] [e~[ <turn|> <end_of_turn> <end_of_utterance> <｜end▁of▁sentence｜> <|end|>
  <|endoftext|> <|end_of_text|> <|eot_id|> <|eom_id|> <|im_end|> <|return|> <|call|> <|calls|> <|flush|>`.split(/\s+/),
);

export function canTokenize({ model, pre, tokens, kinds, merges }: Header): boolean {
  const isComplete = tokens.length > 0 && kinds.length === tokens.length && merges.length > 0;
  return isComplete && model === 'gpt2' && PATTERNS.has(pre);
}

export async function ggufDefinition(file: string): Promise<Definition> {
  const { pre, tokens, kinds, merges } = await readHeader(file);
  const ids = new Map<string, number>();
  const added: Settings[] = [];
  tokens.forEach((content, id) => {
    ids.set(content, id);
    if (kinds[id] || ENDINGS.has(content)) added.push({ id, content });
  });
  return { settings: byteLevelSettings(PATTERNS.get(pre)!, pre === 'llama-bpe', added), ids, rankOf: ranksOf(merges) };
}

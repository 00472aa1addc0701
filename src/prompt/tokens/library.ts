// What @huggingface/tokenizers needs to be quick, and to give the ids of its Rust original.
import { Tokenizer, type BPE } from '@huggingface/tokenizers';
import { settingsOf } from '../source/files';
import { GPT2_WORDS, sequenceOf, splitStep } from './byte-pairs';
import type { Definition } from './types';

export function tokenizerOf({ settings, ids, rankOf }: Definition): Tokenizer {
  const pre_tokenizer = withRustClasses(settings.pre_tokenizer ?? null);
  const parts = { normalizer: null, decoder: null, ...settings, pre_tokenizer, post_processor: null };
  if (!rankOf) return new Tokenizer(parts, {});
  // Its own indexing of a vocabulary and its merges would take half of a cold start.
  const tokenizer = new Tokenizer({ ...parts, model: { ...settingsOf(settings.model), vocab: {}, merges: [] } }, {});
  const model = tokenizer.model as BPE;
  model.tokens_to_ids = ids;
  model.unk_token_id = ids.get(model.unk_token!);
  model.bpe_ranks.get = (pair) => rankOf(...(JSON.parse(pair) as [string, string]));
  return tokenizer;
}

/** The library's fixed patterns use JavaScript's `\s` and `\d`, which are not Rust's. It does translate a `Split`. */
function withRustClasses(step: unknown): unknown {
  const settings = settingsOf(step);
  if (settings.type === 'Sequence') return sequenceOf(...(settings.pretokenizers as unknown[]).map(withRustClasses));
  if (settings.type === 'Digits') return splitStep(settings.individual_digits ? '\\p{N}' : '\\p{N}+');
  if (settings.type === 'Metaspace' && settings.split !== false) return sequenceOf(step, splitStep('▁[^▁]*'));
  if (settings.type !== 'ByteLevel' || settings.use_regex === false || settings.add_prefix_space) return step;
  return sequenceOf(splitStep(GPT2_WORDS), { ...settings, use_regex: false });
}

// A synthetic model that llama.cpp really runs: one layer of seeded random weights, and a token for each byte.
// It writes nonsense, so whatever order its replies have comes from the engine and the grammar.
import { CHATML } from './models';

const WIDTH = 32;
const TYPES = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };
const SPECIAL = ['<|im_start|>', '<|im_end|>'];

const uint32 = (value) => Buffer.from(new Uint32Array([value]).buffer);
const uint64 = (value) => Buffer.from(new BigUint64Array([BigInt(value)]).buffer);
const string = (text) => Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)]);

function typed(value) {
  if (Array.isArray(value)) {
    const isText = typeof value[0] === 'string';
    const head = [uint32(TYPES.array), uint32(isText ? TYPES.string : TYPES.int32), uint64(value.length)];
    return [...head, ...value.map(isText ? string : uint32)];
  }
  if (typeof value === 'string') return [uint32(TYPES.string), string(value)];
  if (typeof value === 'boolean') return [uint32(TYPES.bool), Buffer.from([Number(value)])];
  if (Number.isInteger(value)) return [uint32(TYPES.uint32), uint32(value)];
  return [uint32(TYPES.float32), Buffer.from(new Float32Array([value]).buffer)];
}

/** Byte-level tokenizers spell the bytes that cannot be printed as the letters from U+0100 on. */
function byteTokens() {
  let spare = 256;
  const isPrinted = (byte) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  return Array.from({ length: 256 }, (_, byte) => String.fromCharCode(isPrinted(byte) ? byte : spare++));
}

/** A byte's token has the byte's value as its id. `words` become tokens too, with ids from 259 on. */
export function tinyModel({ template = CHATML, context = 4096, words = [] } = {}) {
  const tokens = [...byteTokens(), ...SPECIAL, 'Hi', ...words];
  const metadata = Object.entries({
    'general.architecture': 'llama',
    'llama.context_length': context,
    'llama.embedding_length': WIDTH,
    'llama.block_count': 1,
    'llama.feed_forward_length': WIDTH,
    'llama.attention.head_count': 1,
    'llama.attention.layer_norm_rms_epsilon': 1e-5,
    'tokenizer.ggml.model': 'gpt2',
    'tokenizer.ggml.pre': 'gpt-2',
    'tokenizer.ggml.tokens': tokens,
    'tokenizer.ggml.token_type': tokens.map((token) => (SPECIAL.includes(token) ? 3 : 1)),
    'tokenizer.ggml.merges': ['H i'],
    'tokenizer.ggml.eos_token_id': tokens.indexOf('<|im_end|>'),
    'tokenizer.ggml.add_bos_token': false,
    'tokenizer.chat_template': template,
  });
  const matrices = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'];
  const shapes = [
    ['token_embd', [WIDTH, tokens.length]],
    ['output', [WIDTH, tokens.length]],
    ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map((name) => [name, [WIDTH]]),
    ...matrices.map((name) => [`blk.0.${name}`, [WIDTH, WIDTH]]),
  ];
  let [seed, offset] = [1, 0];
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647 - 0.5;
  const weights = shapes.map(([, [width, rows = 1]]) =>
    Buffer.from(Float32Array.from({ length: width * rows }, random).buffer),
  );
  const places = shapes.flatMap(([name, shape], i) => {
    const start = offset;
    offset += weights[i].length;
    return [string(`${name}.weight`), uint32(shape.length), ...shape.map(uint64), uint32(0), uint64(start)];
  });
  const header = Buffer.concat([
    ...[Buffer.from('GGUF'), uint32(3), uint64(shapes.length), uint64(metadata.length)],
    ...metadata.flatMap(([key, value]) => [string(key), ...typed(value)]),
    ...places,
  ]);
  return Buffer.concat([header, Buffer.alloc((32 - (header.length % 32)) % 32), ...weights]);
}

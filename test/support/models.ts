// Synthetic models: just enough of each kind of file to be read.
import { once } from 'node:events';
import { createServer } from 'node:http';

export const CHATML = `{{ bos_token }}{% for m in messages %}<|im_start|>{{ m.role }}
{{ m.content }}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}`;

const SPECIAL = ['<s>', '<|im_start|>', '<|im_end|>'];
const PRINTABLE = Array.from({ length: 94 }, (_, i) => String.fromCharCode(33 + i));

/** Byte-level, for ASCII: a token for each character, and `Hi`. Like real ones, it would add a BOS if asked. */
export const TOKENIZER = {
  added_tokens: SPECIAL.map((content, id) => ({ id, content, special: true, normalized: false })),
  normalizer: null,
  pre_tokenizer: { type: 'ByteLevel', add_prefix_space: false },
  post_processor: {
    type: 'TemplateProcessing',
    single: [{ SpecialToken: { id: '<s>', type_id: 0 } }, { Sequence: { id: 'A', type_id: 0 } }],
  },
  decoder: null,
  model: {
    type: 'BPE',
    vocab: Object.fromEntries([...SPECIAL, 'Ġ', 'Ċ', 'Hi', ...PRINTABLE, 'ĉ'].map((token, id) => [token, id])),
    merges: ['H i'],
  },
};

/** The files of a model's folder, under `prefix`. */
export function modelFiles(prefix, config = {}) {
  return {
    [`${prefix}tokenizer_config.json`]: {
      bos_token: { content: '<s>' },
      eos_token: '<|im_end|>',
      chat_template: CHATML,
      ...config,
    },
    [`${prefix}tokenizer.json`]: TOKENIZER,
  };
}

/** A GGUF file with no tensors. A number is written as a UINT32. */
export function ggufWith(metadata) {
  const uint = (size, value) => Buffer.from(new BigUint64Array([BigInt(value)]).buffer, 0, size);
  const typeOf = (value) => uint(4, Array.isArray(value) ? 9 : typeof value === 'string' ? 8 : 4);
  const write = (value) => {
    if (Array.isArray(value)) return [typeOf(value[0]), uint(8, value.length), ...value.flatMap(write)];
    return typeof value === 'string' ? [uint(8, Buffer.byteLength(value)), Buffer.from(value)] : [uint(4, value)];
  };
  const pairs = Object.entries(metadata);
  const header = [Buffer.from('GGUF'), uint(4, 3), uint(8, 0), uint(8, pairs.length)];
  return Buffer.concat([
    ...header,
    ...pairs.flatMap(([key, value]) => [...write(key), typeOf(value), ...write(value)]),
  ]);
}

/** Stands in for the hub. `org/gated` needs the token `hf_right`; tokenizer.json is redirected to another origin. */
export async function startHub(files = modelFiles('')) {
  const requests = [];
  const listen = async (answer) => {
    const server = createServer((request, response) => {
      requests.push({ url: request.url, token: request.headers.authorization });
      const [status, headers, body = 'No.'] = answer(request);
      response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
    });
    // As the real hub does, so that a client that leaves a body unread never exits.
    server.keepAliveTimeout = 0;
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return { server, origin: `http://127.0.0.1:${server.address().port}` };
  };
  const storage = await listen(() => [200, {}, files['tokenizer.json']]);
  const hub = await listen(({ url, headers }) => {
    if (url.startsWith('/api/')) return [200, {}, Object.keys(files).map((path) => ({ path }))];
    const [, repo, file] = /^\/(.+?)\/resolve\/main\/(.+)$/.exec(url) ?? [];
    if (repo === 'org/gated' && headers.authorization !== 'Bearer hf_right')
      return [401, { 'x-error-code': 'GatedRepo' }];
    if (!/^org\/(?:open|gated)$|^CohereLabs\//.test(repo)) return [401, { 'x-error-code': 'RepoNotFound' }];
    if (!Object.hasOwn(files, file)) return [404, { 'x-error-code': 'EntryNotFound' }];
    return file === 'tokenizer.json' ? [302, { location: `${storage.origin}/blob` }] : [200, {}, files[file]];
  });
  const close = () => [hub, storage].forEach(({ server }) => server.close().closeAllConnections());
  return { origin: hub.origin, requests, close };
}

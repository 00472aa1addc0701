import { once } from 'node:events';
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { cacheFolder, condaProgram, pythonWith } from './cache';

const MODELS = [
  'Qwen/Qwen2.5-0.5B-Instruct',
  'Qwen/Qwen3-0.6B',
  'HuggingFaceTB/SmolLM2-360M-Instruct',
  'HuggingFaceTB/SmolLM2-135M-Instruct',
];
const NOT_SERVED = 3;

// Relative to the project, since scripts that import this file are bundled elsewhere.
const support = (file) => path.resolve('test/support', file);
const converter = () => pythonWith('gguf', 'huggingface_hub', 'numpy', 'safetensors', 'ml_dtypes');

/**
 * The first model that is in the cache or can be had from Hugging Face; CHATFILE_LIVE_MODEL names another.
 * `folder` holds its config, tokenizer and safetensors as published, and `gguf` is the same model at Q8_0.
 */
export async function liveModel() {
  const models = (process.env.CHATFILE_LIVE_MODEL?.split(',') ?? MODELS).map((name) => {
    const folder = cacheFolder('models', ...name.split('/'));
    return { name, folder, gguf: path.join(folder, 'model.gguf') };
  });
  const cached = models.find(({ gguf }) => existsSync(gguf));
  if (cached) return cached;
  const python = await converter();
  for (const model of models) {
    const result = await execa(python, [support('fetch-model.py'), model.name, model.folder], { reject: false });
    if (!result.failed) return model;
    if (result.exitCode !== NOT_SERVED) throw result;
    console.log(`The hub does not serve ${model.name}.`);
  }
  throw new Error('None of the live models can be downloaded.');
}

const EMBEDDED_MODEL = 'HuggingFaceTB/SmolLM3-3B';

/** The embedded endpoint's default model, as 2.3 GB of Q4_0 that we convert from its makers' own weights. */
export async function embeddedModel() {
  const folder = cacheFolder('models', ...EMBEDDED_MODEL.split('/'));
  const gguf = path.join(folder, 'model.gguf');
  if (!existsSync(gguf)) await execa(await converter(), [support('fetch-model.py'), EMBEDDED_MODEL, folder, 'Q4_0']);
  return gguf;
}

/** The same model in Q4_K_M, the format that users download. Making it takes llama.cpp, and 6 GB more for a while. */
export async function embeddedModelAsDownloaded() {
  const folder = cacheFolder('models', ...EMBEDDED_MODEL.split('/'));
  const [exact, gguf] = [path.join(folder, 'F16.gguf'), path.join(folder, 'Q4_K_M.gguf')];
  if (existsSync(gguf)) return gguf;
  const [python, quantize] = await Promise.all([converter(), condaProgram('llama.cpp', 'llama-quantize')]);
  await execa(python, [support('fetch-model.py'), EMBEDDED_MODEL, folder, 'F16', path.basename(exact)]);
  await execa(quantize, [exact, `${gguf}.part`, 'Q4_K_M']);
  renameSync(`${gguf}.part`, gguf);
  rmSync(exact);
  return gguf;
}

/**
 * Starts llama.cpp's server on a free loopback port. A model whose template knows no tools gets ours, unless
 * `ownTemplate` is set. `template` is the path of the one in use. Always await `stop`.
 */
export async function startLiveModel({ ownTemplate = false, args = [] } = {}) {
  const [model, program, port] = await Promise.all([
    liveModel(),
    condaProgram('llama.cpp', 'llama-server'),
    freePort(),
  ]);
  const config = path.join(model.folder, 'tokenizer_config.json');
  const keepsOwn = ownTemplate || JSON.parse(readFileSync(config, 'utf8')).chat_template.includes('tools');
  const template = keepsOwn ? config : support('chatml-tools.jinja');
  const server = execa(
    program,
    [
      ...['--model', model.gguf, '--alias', model.name, '--host', '127.0.0.1', '--port', String(port)],
      ...['--ctx-size', '8192', '--parallel', '1', '--jinja'],
      // Threads that wait for each other crawl as soon as anything else needs a core.
      ...['--threads', process.env.CHATFILE_LIVE_THREADS ?? '1'],
      ...(keepsOwn ? [] : ['--chat-template-file', template]),
      ...args,
    ],
    { reject: false },
  );
  const origin = `http://127.0.0.1:${port}`;
  let exit;
  void server.then((result) => (exit = result));
  while (!(await isHealthy(origin))) {
    if (exit) throw new Error(`llama-server did not start:\n${exit.stderr}`);
    await sleep(100);
  }
  console.log(`llama.cpp is serving ${model.name} with ${keepsOwn ? 'its own template' : path.basename(template)}.`);
  const stop = async () => {
    server.kill();
    await server;
  };
  return { ...model, origin, baseUrl: `${origin}/v1`, template, stop };
}

function isHealthy(origin) {
  return fetch(`${origin}/health`).then(
    (response) => response.ok,
    () => false,
  );
}

export async function freePort() {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address();
  await once(listener.close(), 'close');
  return port;
}

// The real engine, for the larger suites. npm fetches its packages once, and a registry on loopback passes them on.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { embeddedEndpoint } from '../../src/embedded/endpoint';
import { engineFolder, packagesFor } from '../../src/embedded/install/engine-files';
import { install } from '../../src/embedded/install/install';
import { resolveTarget } from '../../src/profiles/target';
import { cacheFolder } from './cache';
import { startDownloadServer } from './download-server';

export async function startEngineRegistry(intercept) {
  const cwd = cacheFolder('engine-packages');
  const archiveOf = ({ name, version }) => path.join(cwd, `${name.replace('@', '').replace('/', '-')}-${version}.tgz`);
  const missing = packagesFor().filter((each) => !existsSync(archiveOf(each)));
  mkdirSync(cwd, { recursive: true });
  const specs = new Set(missing.map(({ name, version }) => `${name}@${version}`));
  if (specs.size > 0) await execa('npm', ['pack', '--ignore-scripts', '--silent', ...specs], { cwd });
  const files = packagesFor().map((each) => [
    `/${each.name}/-/${path.basename(each.name)}-${each.version}.tgz`,
    readFileSync(archiveOf(each)),
  ]);
  return startDownloadServer(Object.fromEntries(files), intercept);
}

const installer = { fetch, confirm: async () => true, withProgress: (work) => work(() => {}) };

/** Installs the engine into the suites' cache, and points this process at it. Gives the variables that do the same for a command. */
export async function useEngine() {
  const env = {
    XDG_CACHE_HOME: cacheFolder('embedded'),
    // Threads that wait for each other crawl as soon as anything else needs a core.
    CHATFILE_THREADS: process.env.CHATFILE_LIVE_THREADS ?? '1',
  };
  Object.assign(process.env, env);
  if (existsSync(engineFolder())) return env;
  const [registry, own] = [await startEngineRegistry(), process.env.npm_config_registry];
  process.env.npm_config_registry = registry.origin;
  const installed = await install({ engine: true }, installer, new AbortController().signal).finally(registry.close);
  process.env.npm_config_registry = own ?? '';
  if (!installed.ok) throw new Error(installed.message);
  return env;
}

/** The events of one request to the embedded endpoint. Call `useEngine` first. */
export function askEmbedded(chat, model, signal = new AbortController().signal) {
  const target = resolveTarget(chat, { endpoint: 'embedded', model }).value;
  return embeddedEndpoint(target, installer, { bundleFolder: path.resolve('dist/cli') }).send(chat, signal);
}

export async function embeddedReply(chat, model) {
  for await (const event of askEmbedded(chat, model)) {
    if (event.type === 'failure') throw new Error(event.failure.message);
    if (event.type === 'reply') return event.reply;
  }
}

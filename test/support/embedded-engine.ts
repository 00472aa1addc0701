// The real engine, for the larger suites. npm fetches its packages once, and a registry on loopback passes them on.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { packagesFor } from '../../src/embedded/install/engine-files';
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

/** Variables for a command line that keeps its engine between suites, and gets it from `registry` the first time. */
export function engineVariables(registry) {
  return {
    XDG_CACHE_HOME: cacheFolder('embedded'),
    npm_config_registry: registry.origin,
    // Threads that wait for each other crawl as soon as anything else needs a core.
    CHATFILE_THREADS: process.env.CHATFILE_LIVE_THREADS ?? '1',
  };
}

import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { Unloadable } from '../../prompt/source/files';
import { cachePath } from '../../prompt/source/hub-settings';
import type { Download } from './download';
import PINNED from './engine-packages.json';
import { readNpmSettings, tarballOf } from './npm-settings';

/** The packages take about this many times their size once they are unpacked beside their archives. */
const UNPACKED_FACTOR = 4;

/** One npm package, as `npm run pin:engine` lists it. */
export interface EnginePackage {
  name: string;
  version: string;
  /** Its place in the engine's folder, such as `node_modules/chalk`. */
  folder: string;
  integrity: string;
  bytes: number;
  /** Set for the packages that hold binaries. */
  os?: string[];
  cpu?: string[];
}

/** The list is part of Chatfile itself, so no chat and no setting can choose the native code that runs. */
export function packagesFor(platform: string = process.platform, arch: string = process.arch): EnginePackage[] {
  // Binaries list their own processor first, and then those that can build for it.
  return (PINNED as EnginePackage[]).filter(({ os, cpu }) => !os || (os.includes(platform) && cpu?.[0] === arch));
}

/** It exists only once the engine is whole. Its name changes with the list, so versions never mix. */
export function engineFolder(packages = packagesFor()): string {
  return cachePath('engine', hash('sha256', packages.map(({ integrity }) => integrity).join()).slice(0, 16));
}

export async function engineDownload(packages = packagesFor()): Promise<Download> {
  if (!packages.some(({ os }) => os)) {
    throw new Unloadable(
      `The embedded engine has no build for ${process.platform} on ${process.arch}. Use a server such as Ollama.`,
    );
  }
  const folder = engineFolder(packages);
  const archives = `${folder}.download`;
  const settings = await readNpmSettings();
  const files = packages.map(({ name, version, integrity, bytes }, i) => ({
    ...tarballOf(name, version, settings),
    target: path.join(archives, `${i}-${path.basename(name)}.tgz`),
    bytes,
    algorithm: 'sha512' as const,
    digest: Buffer.from(integrity.replace('sha512-', ''), 'base64').toString('hex'),
    refusal: ({ status }: { status: number }) =>
      new Error(
        `the registry answered ${status} for ${name}@${version} (check "registry" and its login in your .npmrc)`,
      ),
  }));
  const main = packages.findIndex(({ name }) => name === 'node-llama-cpp');
  return {
    kind: 'engine',
    name: `node-llama-cpp ${packages[main]!.version}`,
    origin: new URL(files[main]!.url).origin,
    folder,
    files,
    diskFactor: UNPACKED_FACTOR,
    /** The packages' install scripts are never run. */
    async finish(signal) {
      const { extract } = await import('tar');
      const unpacked = await mkdtemp(path.join(archives, 'unpacked-'));
      try {
        for (const [i, each] of packages.entries()) {
          signal.throwIfAborted();
          const cwd = path.join(unpacked, each.folder);
          await mkdir(cwd, { recursive: true });
          await extract({ file: files[i]!.target, cwd, strip: 1, strict: true, preserveOwner: false });
        }
        await rename(unpacked, folder);
      } finally {
        await rm(existsSync(folder) ? archives : unpacked, { recursive: true, force: true });
      }
    },
  };
}

// npm run pin:engine -- VERSION: lists the npm packages that make up the embedded engine, each with its hash and size.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { execa } from 'execa';

const LIST = 'src/embedded/install/engine-packages.json';
// CUDA's builds are several hundred megabytes and need NVIDIA's toolkit. Vulkan reaches the same cards through their driver.
const WANTED_BINARIES = /^@node-llama-cpp\/(?!.*cuda)/;

interface Locked {
  version: string;
  integrity: string;
  optional?: boolean;
  os?: string[];
  cpu?: string[];
}

const engineVersion = process.argv[2];
if (!engineVersion) throw new Error('Name the version of node-llama-cpp to pin.');
const cwd = mkdtempSync(path.join(tmpdir(), 'chatfile-engine-'));
try {
  writeFileSync(path.join(cwd, 'package.json'), JSON.stringify({ dependencies: { 'node-llama-cpp': engineVersion } }));
  await execa('npm', ['install', '--package-lock-only', '--ignore-scripts'], { cwd });
  const locked: Record<string, Locked> = JSON.parse(readFileSync(path.join(cwd, 'package-lock.json'), 'utf8')).packages;
  const packages = Object.entries(locked).flatMap(([folder, { version, integrity, optional, os, cpu }]) => {
    const name = folder.split('node_modules/').at(-1)!;
    if (name === '' || (optional && !WANTED_BINARIES.test(name))) return [];
    return { name, version, folder, integrity, os, cpu };
  });
  const specs = packages.map(({ name, version }) => `${name}@${version}`);
  const packed = await execa('npm', ['pack', '--dry-run', '--json', '--ignore-scripts', ...new Set(specs)], { cwd });
  const sizes = new Map(JSON.parse(packed.stdout).map(({ id, size }: { id: string; size: number }) => [id, size]));
  const lines = packages.map((each, i) => `  ${JSON.stringify({ ...each, bytes: sizes.get(specs[i]) })}`);
  writeFileSync(LIST, `[\n${lines.join(',\n')}\n]\n`);
} finally {
  rmSync(cwd, { recursive: true, force: true });
}

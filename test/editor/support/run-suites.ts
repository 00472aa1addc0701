import path from 'node:path';
import { globbySync } from 'globby';
import { bundleSuites, runInHost } from './suites';
import { runMocha } from './mocha';

const names = process.argv.slice(2);
const all = globbySync('test/editor/*.{host,ui}.ts').sort();
const named = (name) => all.filter((file) => path.basename(file).startsWith(`${name}.`));
const unknown = names.filter((name) => named(name).length === 0);
if (unknown.length > 0) throw new Error(`No editor test is named ${unknown.join(', ')}.`);
const files = names.length > 0 ? names.flatMap(named) : all;
const rootsFiles = files.filter((file) => file.endsWith('multi-root.host.ts'));
const hostFiles = files.filter((file) => file.endsWith('.host.ts') && !rootsFiles.includes(file));
const uiFiles = files.filter((file) => file.endsWith('.ui.ts'));

const hostPassed = hostFiles.length === 0 || (await runInHost(hostFiles));
const rootsPassed = rootsFiles.length === 0 || (await runInHost(rootsFiles, { roots: ['one', 'two'] }));
const uiPassed = uiFiles.length === 0 || (await runMocha(await bundleSuites(uiFiles, 'esm'), { timeout: 180_000 }));
// A failed test may have left its editor open.
process.exit(hostPassed && rootsPassed && uiPassed ? 0 : 1);

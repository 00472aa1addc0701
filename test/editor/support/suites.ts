import { readFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { nodeBundle } from '../../../scripts/bundling.mjs';
import { writeFiles } from '../../support/files';
import { createProfile, editorUnderTest } from './profile';

// The editor takes language models only from a vendor that some extension declares.
const MODEL_VENDOR = {
  name: 'test-models',
  publisher: 'chatfile',
  version: '1.0.0',
  engines: { vscode: '*' },
  extensionKind: ['workspace'],
  contributes: { languageModelChatProviders: [{ vendor: 'scripted', displayName: 'Scripted' }] },
};

/** Neither Node 20 nor the extension host runs TypeScript. */
export async function bundleSuites(files, format) {
  const outdir = path.resolve('.cache', 'editor');
  const extension = format === 'esm' ? '.mjs' : '.cjs';
  await build({
    ...nodeBundle,
    entryPoints: files,
    entryNames: '[name]',
    outdir,
    outExtension: { '.js': extension },
    format,
    sourcemap: 'inline',
    ...(format === 'esm' ? { packages: 'external' } : { external: ['vscode', 'mocha'] }),
  });
  return files.map((file) => path.join(outdir, path.basename(file, '.ts') + extension));
}

/** Runs mocha files inside the extension host of one fresh editor, printing as they go. Gives whether all passed. */
export async function runInHost(suites, { reporter = 'spec', ...options } = {}) {
  const [entry, ...files] = await bundleSuites(['test/editor/support/host-entry.ts', ...suites], 'cjs');
  const profile = createProfile(options);
  const output = path.join(profile.root, 'output.txt');
  writeFiles(profile.root, { 'output.txt': '', 'extensions/test-models/package.json': MODEL_VENDOR });
  profile.env.CHATFILE_EDITOR_TEST = JSON.stringify({ files, output, reporter });
  let printed = 0;
  const print = () => {
    const bytes = readFileSync(output);
    process.stdout.write(bytes.subarray(printed));
    printed = bytes.length;
  };
  const printer = setInterval(print, 500);
  try {
    return await (await editorUnderTest()).runHostTests(profile, entry);
  } finally {
    clearInterval(printer);
    print();
    profile.remove();
  }
}

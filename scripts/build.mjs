// Builds dist/. With --debug, the code is not minified and has source maps.
import { mkdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { build, transform } from 'esbuild';
import { globbySync } from 'globby';
import { nodeBundle } from './bundling.mjs';
import { writeNotices } from './notices.mjs';

const debug = process.argv.includes('--debug');
const splitBundle = { format: 'esm', splitting: true, entryNames: '[name]', minify: !debug, metafile: true };

/**
 * Code behind an `import()` gets a file of its own, so a feature that is not in use loads nothing. esbuild splits only
 * ES modules, while CommonJS starts faster and loads in every editor, so each file is converted afterwards.
 */
async function buildForNode(outdir, patterns) {
  const sourcemap = debug && 'inline';
  const entryPoints = globbySync(patterns);
  const result = await build({
    ...nodeBundle,
    ...splitBundle,
    entryPoints,
    outdir,
    sourcemap,
    external: ['vscode'],
    write: false,
  });
  await mkdir(outdir, { recursive: true });
  await Promise.all(
    result.outputFiles.map(async (file) => {
      // Converted, each of these imports would copy the editor's whole API.
      const text = file.text.replace(/\bimport ?\* ?as ([\w$]+) from ?"vscode";/g, 'const $1=require("vscode");');
      const { code } = await transform(text, {
        format: 'cjs',
        platform: 'node',
        target: nodeBundle.target,
        minify: !debug,
        sourcemap,
        supported: { 'dynamic-import': false },
        define: { 'import.meta.url': '__moduleUrl' },
        banner: file.text.includes('import.meta.url')
          ? 'const __moduleUrl = require("node:url").pathToFileURL(__filename).href;'
          : '',
      });
      await writeFile(file.path, code, { mode: code.startsWith('#!') ? 0o755 : 0o644 });
    }),
  );
  return result;
}

function buildForWebview(outdir, patterns) {
  const entryPoints = globbySync(patterns);
  return build({
    ...splitBundle,
    bundle: true,
    target: 'chrome120',
    loader: { '.ttf': 'file' },
    sourcemap: debug,
    entryPoints,
    outdir,
  });
}

// An `*.entry.ts` file is started on its own, as a thread or a process, and lands beside the code that starts it.
const targets = {
  extension: (outdir) => buildForNode(outdir, ['src/vscode/extension.ts', 'src/**/*.entry.ts', '!src/cli']),
  cli: (outdir) => buildForNode(outdir, ['src/cli/main.ts', 'src/**/*.entry.ts', '!src/{worker,vscode}']),
  webview: (outdir) => buildForWebview(outdir, ['src/webview/*.page.tsx']),
};

const results = await Promise.all(
  Object.entries(targets).map(async ([name, buildTarget]) => {
    const outdir = path.join('dist', name);
    await rm(outdir, { recursive: true, force: true });
    return buildTarget(outdir);
  }),
);
writeNotices(results.map(({ metafile }) => metafile));

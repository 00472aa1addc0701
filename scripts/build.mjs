// Builds dist/. With --debug, the code is not minified and has source maps.
import { chmod, readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import * as esbuild from 'esbuild';
import { globbySync } from 'globby';
import * as rolldown from 'rolldown';
import { nodeBundle } from './bundling.mjs';
import { writeNotices } from './notices.mjs';

const debug = process.argv.includes('--debug');

/** `import text from './file?raw'` gives the file's text, as it does in the tests. */
const rawText = {
  name: 'raw-text',
  load: {
    filter: { id: /\?raw$/ },
    handler: async (id) => ({ code: await readFile(id.replace('?raw', ''), 'utf8'), moduleType: 'text' }),
  },
};

/**
 * Code behind an `import()` gets a file of its own, so a feature that is not in use loads nothing. CommonJS starts
 * faster than ES modules and loads in every editor, and esbuild cannot split it. Gives the files that were bundled.
 */
async function buildForNode(dir, patterns) {
  const { output } = await rolldown.build({
    input: globbySync(patterns),
    platform: nodeBundle.platform,
    external: ['vscode'],
    resolve: { mainFields: nodeBundle.mainFields },
    plugins: [rawText],
    transform: { target: nodeBundle.target },
    // unpdf tries `import.meta.resolve`, and does without.
    checks: { emptyImportMeta: false, pluginTimings: false },
    output: {
      dir,
      format: 'cjs',
      dynamicImportInCjs: false,
      strict: true,
      minify: !debug,
      sourcemap: debug,
    },
  });
  return output.flatMap(({ modules = {} }) => Object.keys(modules).filter((file) => modules[file].renderedLength > 0));
}

async function buildForWebview(outdir, patterns) {
  const { metafile } = await esbuild.build({
    entryPoints: globbySync(patterns),
    entryNames: '[name]',
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    target: 'chrome120',
    loader: { '.ttf': 'file' },
    minify: !debug,
    sourcemap: debug,
    metafile: true,
  });
  return Object.values(metafile.outputs).flatMap(({ inputs }) =>
    Object.keys(inputs).filter((file) => inputs[file].bytesInOutput > 0),
  );
}

// An `*.entry.ts` file is started on its own, as a thread or a process, and lands beside the code that starts it.
const targets = {
  extension: (outdir) => buildForNode(outdir, ['src/vscode/extension.ts', 'src/**/*.entry.ts', '!src/cli']),
  cli: (outdir) => buildForNode(outdir, ['src/cli/main.ts', 'src/**/*.entry.ts', '!src/{worker,vscode}']),
  webview: (outdir) => buildForWebview(outdir, ['src/webview/*.page.tsx']),
};

const bundled = await Promise.all(
  Object.entries(targets).map(async ([name, buildTarget]) => {
    const outdir = path.join('dist', name);
    await rm(outdir, { recursive: true, force: true });
    return buildTarget(outdir);
  }),
);
await chmod('dist/cli/main.js', 0o755);
writeNotices(bundled.flat());

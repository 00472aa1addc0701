// Node's module hooks for a function's process: they report each imported file, and compile TypeScript.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { InitializeHook, LoadHook, ResolveHook } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { MessagePort } from 'node:worker_threads';

const TYPESCRIPT = /\.[cm]?ts$/;

let importedFiles: MessagePort;

export const initialize: InitializeHook<MessagePort> = (port) => {
  importedFiles = port;
};

/** TypeScript lets `./db.ts` be written as `./db.js` or `./db`. */
export const resolve: ResolveHook = (specifier, context, next) => {
  const { parentURL = '' } = context;
  if (!specifier.startsWith('.') || !TYPESCRIPT.test(parentURL)) return next(specifier, context);
  const endings = ['.ts', '.js', '/index.ts', '/index.js'];
  const spellings = [specifier.replace(/\.([cm]?)js$/, '.$1ts'), ...endings.map((ending) => specifier + ending)];
  const found = spellings.find((each) => /\.[cm]?[jt]s$/.test(each) && existsSync(new URL(each, parentURL)));
  return next(found ?? specifier, context);
};

export const load: LoadHook = async (url, context, next) => {
  if (!url.startsWith('file:')) return next(url, context);
  const file = fileURLToPath(url);
  importedFiles.postMessage(file);
  // TypeScript also imports JSON without saying so.
  if (file.endsWith('.json')) return next(url, { ...context, importAttributes: { type: 'json' } });
  if (!TYPESCRIPT.test(file)) return next(url, context);
  const isCommonJs = file.endsWith('.cts');
  return { format: isCommonJs ? 'commonjs' : 'module', source: await compile(file, isCommonJs), shortCircuit: true };
};

/** Lines stay where they were, so a stack needs no source map. */
async function compile(file: string, isCommonJs: boolean): Promise<string> {
  const { transform } = await import('sucrase');
  const source = await readFile(file, 'utf8');
  try {
    const transforms = isCommonJs ? (['typescript', 'imports'] as const) : (['typescript'] as const);
    return transform(source, { transforms: [...transforms], disableESTransforms: true }).code;
  } catch (error) {
    const { message, loc } = error as Error & { loc?: { line: number; column: number } };
    const stack = `SyntaxError: ${message}\n    at ${file}:${loc?.line ?? 1}:${loc?.column ?? 1}`;
    throw Object.assign(new SyntaxError(message), { stack });
  }
}

import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { folderWithPackages, pythonWith } from '../../support/cache';

const app = (name) => path.join(import.meta.dirname, name);

/** The start of the command that runs the Python app. Its next argument names the SDK. */
export async function pythonApp() {
  const python = await pythonWith(
    ...['openai==3.77.0', 'anthropic==2.25.0', 'google-genai==3.12.0'],
    ...['mistralai==3.14.0', 'cohere==7.4.0', 'ollama==0.6.5'],
  );
  return [python, app('app.py')];
}

export async function javaScriptApp() {
  const folder = await folderWithPackages(
    ...['openai@6.30.1', '@anthropic-ai/sdk@1.25.0', '@mistralai/mistralai@2.7.0', 'cohere-ai@8.1.0'],
  );
  // A module finds packages from its own folder, so the app borrows this one's `import`.
  const loader = path.join(folder, 'load.mjs');
  writeFileSync(loader, 'export default (name) => import(name);\n');
  return [process.execPath, app('app.mjs'), loader];
}

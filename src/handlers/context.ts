import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { withoutKeys } from '../trust/environment';
import type { HandlerContext, HandlerSetup } from './kind';
import { HandlerSecrets } from './secrets';

export function openContext(setup: HandlerSetup): {
  context: HandlerContext;
  secrets: HandlerSecrets;
  dispose: () => Promise<void>;
} {
  const { env = process.env, keyVariables } = setup;
  const kept = new Map<string, { dispose?(): Promise<void> }>();
  const secrets = new HandlerSecrets(env, keyVariables);
  const context: HandlerContext = {
    ...setup,
    // VS Code sets this for itself. A program built on Electron that inherited it would run as bare Node.
    env: withoutKeys(env, [...keyVariables, 'ELECTRON_RUN_AS_NODE']),
    log: (source, line) => setup.log(source, secrets.inErrors.text(line).value),
    addSecret: (secret) => secrets.add([secret]),
    keep<Thing extends object>(key: string, make: () => Thing) {
      if (!kept.has(key)) kept.set(key, make());
      return kept.get(key) as Thing;
    },
  };
  return {
    context,
    secrets,
    async dispose() {
      const things = [...kept.values()];
      kept.clear();
      await Promise.all(things.map(async (thing) => thing.dispose?.()));
    },
  };
}

/** Where the build has put `NAME.entry.ts`. */
export function bundlePath(name: string, { bundleFolder }: HandlerContext): string {
  return path.join(bundleFolder ?? path.dirname(fileURLToPath(import.meta.url)), `${name}.entry.js`);
}

import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { memoize } from '../common/memo';
import { printJson } from '../json/print';
import type { JsonObject } from '../json/value';
import { keyValues, valueOfVariable, variablesIn, withoutKeys } from '../trust/environment';
import { createMask, type Mask } from '../trust/mask';
import type { HandlerContext, HandlerSetup } from './kind';

export function openContext(setup: HandlerSetup): {
  context: HandlerContext;
  /** From now on, masks the values of the `${env:…}` variables that this names. */
  maskVariablesOf: (spec: JsonObject) => void;
  mask: Mask;
  dispose: () => Promise<void>;
} {
  const { env = process.env, keyVariables } = setup;
  const kept = new Map<string, { dispose?(): Promise<void> }>();
  const secrets = new Set<string | undefined>(keyValues(env, keyVariables));
  let currentMask = createMask(secrets);
  const mask: Mask = (text) => currentMask(text);
  const context: HandlerContext = {
    ...setup,
    // VS Code sets this for itself. A program built on Electron that inherited it would run as bare Node.
    env: withoutKeys(env, [...keyVariables, 'ELECTRON_RUN_AS_NODE']),
    log: (source, line) => setup.log(source, mask(line)),
    keep<Thing extends object>(key: string, make: () => Thing) {
      if (!kept.has(key)) kept.set(key, make());
      return kept.get(key) as Thing;
    },
  };
  return {
    context,
    mask,
    maskVariablesOf: memoize((spec: JsonObject) => {
      for (const name of variablesIn(printJson(spec))) secrets.add(valueOfVariable(name, context.env));
      currentMask = createMask(secrets);
    }),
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

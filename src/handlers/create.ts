import { HANDLER_KINDS, handlerFor, hasEffects, kindsOf, type HandlerKind } from '../chat/handler-kinds';
import { asNumber, asObject, toJson, type Json } from '../json/value';
import { maskJson, type Mask } from '../trust/mask';
import { openContext } from './context';
import type { Definition, HandlerContext, HandlerSetup, Prepare, Prepared } from './kind';
import { DEFAULT_TIMEOUT_MS } from './limits';
import { prepareMock } from './mock';
import { printWithinLimit } from './output';
import { withTimeout } from './timeout';
import type { Handler, Handlers } from './types';

/** Each kind loads its libraries only when a file uses it. */
const LOADERS: Record<HandlerKind, () => Prepare | Promise<Prepare>> = {
  mock: () => prepareMock,
  table: async () => (await import('./table/prepare')).prepareTable,
  search: async () => (await import('./search')).prepareSearch,
  function: async () => (await import('./function/prepare')).prepareFunction,
  command: async () => (await import('./command')).prepareCommand,
  http: async () => (await import('./http')).prepareHttp,
  mcp: async () => (await import('./mcp/prepare')).prepareMcp,
};

export interface OpenHandlers extends Handlers {
  /** Ends the warm processes and closes the connections. */
  dispose(): Promise<void>;
}

/** The handlers of the chats in one folder. Any number of runs may share them at once. */
export function createHandlers(setup: HandlerSetup): OpenHandlers {
  const { context, maskVariablesOf, mask, dispose } = openContext(setup);
  return {
    dispose,
    async find(chat, { name: tool }) {
      const entry = handlerFor(chat, tool);
      if (!entry) return undefined;
      maskVariablesOf(asObject(chat.root.get('handlers'))!);
      return prepareHandler(
        { key: entry.key, tool, spec: asObject(entry.spec) ?? new Map<string, Json>() },
        context,
        mask,
      );
    },
  };
}

async function prepareHandler(definition: Definition, context: HandlerContext, mask: Mask): Promise<Handler> {
  const { key, spec } = definition;
  const kinds = kindsOf(spec);
  const failure = (error: unknown): Json =>
    toJson({ error: mask(error instanceof Error ? error.message : String(error)) });
  const timeoutMs = asNumber(spec.get('timeout_ms')) ?? DEFAULT_TIMEOUT_MS;
  let prepared: Prepared;
  try {
    if (kinds.length !== 1)
      throw new Error(`The handler for "${key}" needs exactly one of ${HANDLER_KINDS.join(', ')}.`);
    if (timeoutMs <= 0) throw new Error(`The "timeout_ms" of the handler for "${key}" must be above 0.`);
    prepared = await (await LOADERS[kinds[0]!]())(definition, context);
  } catch (error) {
    prepared = { run: () => failure(error) };
  }
  return {
    hasEffects: hasEffects(spec),
    permission: prepared.permission,
    async run(args, signal) {
      try {
        signal.throwIfAborted();
        // A mock answers at once, and a timer would cost more than it does.
        const result = await (kinds[0] === 'mock'
          ? prepared.run(args, { signal, queued: (turn) => turn })
          : withTimeout(timeoutMs, signal, (call) => prepared.run(args, call)));
        printWithinLimit(result);
        return maskJson(result, mask);
      } catch (error) {
        signal.throwIfAborted();
        return failure(error);
      }
    },
  };
}

import { HANDLER_KINDS, handlerFor, hasEffects, kindsOf, type HandlerKind } from '../chat/handler-kinds';
import type { Chat, ToolCall } from '../chat/types';
import { ok, problem } from '../common/result';
import { asNumber, asObject, toJson, type Json } from '../json/value';
import { describeMasked, type Masked } from '../trust/mask';
import { openContext } from './context';
import {
  CannotStart,
  ToolCrash,
  type Definition,
  type HandlerContext,
  type HandlerSetup,
  type Prepare,
  type Prepared,
} from './kind';
import { DEFAULT_TIMEOUT_MS } from './limits';
import { prepareMock } from './mock';
import { printWithinLimit } from './output';
import type { HandlerSecrets } from './secrets';
import { withTimeout } from './timeout';
import type { Handler, HandlerOutcome, Handlers } from './types';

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
  /** The tool's name is enough, so a handler can be run though no model called it. */
  find(chat: Chat, call: Pick<ToolCall, 'name'>): Promise<Handler | undefined>;
  /** Ends the warm processes and closes the connections. */
  dispose(): Promise<void>;
}

/** The handlers of the chats in one folder. Any number of runs may share them at once. */
export function createHandlers(setup: HandlerSetup): OpenHandlers {
  const { context, secrets, dispose } = openContext(setup);
  return {
    dispose,
    async find(chat, { name: tool }) {
      const entry = handlerFor(chat, tool);
      if (!entry) return undefined;
      secrets.addFrom(asObject(chat.root.get('handlers'))!);
      return prepareHandler(
        { key: entry.key, tool, spec: asObject(entry.spec) ?? new Map<string, Json>() },
        context,
        secrets,
      );
    },
    findCheck(reference) {
      const spec = new Map([['function', reference]]);
      return prepareHandler({ key: 'expect', tool: 'check', spec, takesOneArgument: true }, context, secrets);
    },
  };
}

async function prepareHandler(
  definition: Definition,
  context: HandlerContext,
  secrets: HandlerSecrets,
): Promise<Handler> {
  const { key, spec } = definition;
  const kinds = kindsOf(spec);
  const announced = ({ value, labels }: Masked<Json>): Json => {
    if (labels.length > 0) context.log(definition.tool, describeMasked(labels, 'the result'));
    return value;
  };
  const cannotStart = (error: unknown): HandlerOutcome =>
    problem('cannot-start', secrets.inErrors.text(messageOf(error)).value);
  const crash = (error: unknown): HandlerOutcome => {
    const result = error instanceof ToolCrash ? error.result : toJson({ error: messageOf(error) });
    return ok({ result: announced(secrets.inErrors.json(result)), crashed: true });
  };
  const timeoutMs = asNumber(spec.get('timeout_ms')) ?? DEFAULT_TIMEOUT_MS;
  let prepared: Prepared;
  try {
    if (kinds.length !== 1)
      throw new Error(`The handler for "${key}" needs exactly one of ${HANDLER_KINDS.join(', ')}.`);
    if (timeoutMs <= 0) throw new Error(`The "timeout_ms" of the handler for "${key}" must be above 0.`);
    prepared = await (await LOADERS[kinds[0]!]())(definition, context);
  } catch (error) {
    return { hasEffects: hasEffects(spec), permission: undefined, run: () => Promise.resolve(cannotStart(error)) };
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
        const printed = printWithinLimit(result);
        // A mock's result stands in the chat file already, and may be a made-up key that a test is about.
        const masked = kinds[0] === 'mock' ? result : announced(secrets.inResults.json(result));
        if (masked === result) return ok({ result, crashed: false });
        const found = secrets.inResults.find(printed).map(({ start, end }) => printed.slice(start, end));
        return ok({ result: masked, crashed: false, unmasked: { result, secrets: found } });
      } catch (error) {
        signal.throwIfAborted();
        return error instanceof CannotStart ? cannotStart(error) : crash(error);
      }
    },
  };
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

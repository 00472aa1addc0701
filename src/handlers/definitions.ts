import { handlerFor, kindsOf } from '../chat/handler-kinds';
import type { Chat } from '../chat/types';
import { ok, problem, type Problem, type Result } from '../common/result';
import { valueAt } from '../json/path';
import { printJson } from '../json/print';
import {
  asArray,
  asNumber,
  asObject,
  asString,
  isObject,
  toJsonObject,
  type Json,
  type JsonObject,
} from '../json/value';
import { permissionFor } from '../trust/permission';
import type { Approve, Permission } from '../trust/types';
import { openContext } from './context';
import describer from './function/definitions.py?raw';
import type { DefinitionsRequest } from './function/host';
import { readFunction, type FunctionFile } from './function/prepare';
import type { HandlerSetup } from './kind';
import { DEFAULT_TIMEOUT_MS } from './limits';
import { nameOfTool } from './mcp/add-tools';
import { withTimeout } from './timeout';

/** What the app's own code says about a chat's tools. */
export interface ToolsInCode {
  /** Entries for `tools`, by name. `source` names the code, and `handler` is the key under `handlers` that led to it. */
  tools: Map<string, { tool: JsonObject; source: string; handler?: string }>;
  /** The tools that the chat declares and the code no longer has, each with the name of that code. */
  gone: Map<string, string>;
  /** Why some definitions could not be read. The tools concerned are in neither list. */
  problems: string[];
  notes: string[];
}

export interface CodeAccess {
  setup: HandlerSetup;
  approve: Approve;
  signal: AbortSignal;
}

type ReadProblem = Problem<'not-approved' | 'failed'>;

/** One handler's answer. `missing` says, by tool, that the code lacks it. */
interface Listing {
  tools: JsonObject[];
  missing: Map<string, Json>;
  problems: Map<string, Json>;
  notes: string[];
}

/** Asks a chat's `function` and `mcp` handlers for their definitions. No tool is called, but their files are loaded. */
export async function offerOfHandlers(chat: Chat, access: CodeAccess): Promise<ToolsInCode> {
  const offer: ToolsInCode = { tools: new Map(), gone: new Map(), problems: [], notes: [] };
  const handlers = asObject(chat.root.get('handlers')) ?? new Map<string, Json>();
  const describing = new Map([...handlers].filter(([, spec]) => /^(?:function|mcp)$/.test(kindsOf(spec).join())));
  if (describing.size === 0) offer.problems.push('The chat has no "function" or "mcp" handler to read tools from.');
  const reader = new CodeReader(access, handlers);
  try {
    for (const [key, spec] of describing as Map<string, JsonObject>) {
      const isAll = key === '*';
      const served = isAll
        ? chat.tools.map(({ name }) => name).filter((name) => handlerFor(chat, name)?.key === key)
        : [key];
      const source = asString(spec.get('function')) ?? 'the MCP server';
      const listing = await (spec.has('mcp') ? reader.server(spec, served) : reader.functions(key, spec, served));
      if (!listing.ok) {
        offer.problems.push(`${isAll ? 'The tools' : `"${key}"`} cannot be read from ${source}. ${listing.message}`);
        continue;
      }
      const { tools, missing, problems, notes } = listing.value;
      for (const tool of tools) {
        const name = nameOfTool(tool);
        // A tool that a test mocks is still the app's, so "*" describes it unless other code does.
        if (isAll ? !describing.has(name) : name === key) offer.tools.set(name, { tool, source, handler: key });
      }
      for (const name of isAll ? missing.keys() : []) offer.gone.set(name, source);
      for (const [name, why] of [...(isAll ? [] : missing), ...problems])
        offer.problems.push(`"${name}" cannot be read from ${source}. ${asString(why)}`);
      offer.notes.push(...notes);
    }
  } finally {
    await reader.dispose();
  }
  return offer;
}

/** The value of `app.py#TOOLS` once the file has loaded. A Python function in it has become its definition. */
export async function valueInCode(
  reference: string,
  access: CodeAccess,
): Promise<Result<{ value: Json; notes: string[] }, ReadProblem>> {
  const spec = toJsonObject({ function: reference });
  const reader = new CodeReader(access, spec);
  try {
    const reply = await reader.ask('--from', spec, ({ name, details }) => ({
      request: { wants: 'list', name, tools: [] },
      permission: permissionFor(`Reading ${name} runs the file that defines it.`, details.slice(1), spec),
    }));
    return reply.ok ? ok({ value: valueAt(reply.value, ['value']) ?? null, notes: notesIn(reply.value) }) : reply;
  } finally {
    await reader.dispose();
  }
}

/** Loads each file, and lists each server, once for all the handlers that name it. */
class CodeReader {
  private readonly opened: ReturnType<typeof openContext>;
  private readonly servers = new Map<string, Result<JsonObject[], ReadProblem>>();
  readonly dispose: () => Promise<void>;

  constructor(
    private readonly access: CodeAccess,
    handlers: JsonObject,
  ) {
    this.opened = openContext(access.setup);
    this.opened.secrets.addFrom(handlers);
    this.dispose = this.opened.dispose;
  }

  async server(spec: JsonObject, served: string[]): Promise<Result<Listing, ReadProblem>> {
    const { setup, approve, signal } = this.access;
    const { listMcpTools } = await import('./mcp/list-tools');
    const address = printJson(spec.get('mcp')!);
    const listed = this.servers.get(address) ?? (await listMcpTools(spec, setup, approve, signal));
    this.servers.set(address, listed);
    if (!listed.ok) return listed;
    const names = new Set(listed.value.map(nameOfTool));
    const missing = served.filter((name) => !names.has(name)).map((name) => [name, 'It has no such tool.'] as const);
    return ok({ tools: listed.value, missing: new Map(missing), problems: new Map(), notes: [] });
  }

  async functions(key: string, spec: JsonObject, served: string[]): Promise<Result<Listing, ReadProblem>> {
    const reply = await this.ask(key, spec, ({ name, isPython, permission }) => {
      if (isPython) return { request: { wants: key === '*' ? 'all' : 'named', name, tools: served }, permission };
      throw new Error(
        'A JavaScript or TypeScript function has no types or description when it runs. ' +
          'Export a list of definitions, and read that with "chatfile tools --from FILE#NAME".',
      );
    });
    if (!reply.ok) return reply;
    const byTool = (part: string): JsonObject => asObject(valueAt(reply.value, [part]))!;
    const tools = asArray(valueAt(reply.value, ['definitions']))!.filter(isObject);
    return ok({ tools, missing: byTool('missing'), problems: byTool('problems'), notes: notesIn(reply.value) });
  }

  async ask(
    key: string,
    spec: JsonObject,
    question: (file: FunctionFile) => { request: Omit<DefinitionsRequest, 'describer'>; permission: Permission },
  ): Promise<Result<Json, ReadProblem>> {
    const { context, secrets } = this.opened;
    try {
      const file = await readFunction(key, spec, context);
      const { request, permission } = question(file);
      if (!(await this.access.approve(permission))) return problem('not-approved', 'Running it was not approved.');
      const timeoutMs = asNumber(spec.get('timeout_ms')) ?? DEFAULT_TIMEOUT_MS;
      const reply = await withTimeout(timeoutMs, this.access.signal, (call) =>
        file.send({ ...request, describer }, call),
      );
      return ok(secrets.inResults.json(reply).value);
    } catch (error) {
      const message = secrets.inErrors.text(error instanceof Error ? error.message : String(error)).value;
      return problem('failed', message);
    }
  }
}

function notesIn(reply: Json): string[] {
  return (asArray(valueAt(reply, ['notes'])) ?? []) as string[];
}

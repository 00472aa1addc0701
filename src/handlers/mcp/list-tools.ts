import { ok, problem, type Problem, type Result } from '../../common/result';
import { valueAt } from '../../json/path';
import { asArray, asString, isObject, toJsonObject, type Json, type JsonObject } from '../../json/value';
import type { Approve } from '../../trust/types';
import { openContext } from '../context';
import type { HandlerSetup } from '../kind';
import { withTimeout } from '../timeout';
import { readServer } from './server';

/** Long enough for `npx` or `docker` to fetch the server first. */
const TIMEOUT_MS = 120_000;

export type McpListing = Result<JsonObject[], Problem<'not-approved' | 'failed'>>;

/** A server's tools, as entries for `tools`. `spec` is the handler that would run them. */
export async function listMcpTools(
  spec: JsonObject,
  setup: HandlerSetup,
  approve: Approve,
  stop: AbortSignal,
): Promise<McpListing> {
  const { context, secrets, dispose } = openContext(setup);
  secrets.addFrom(spec);
  try {
    const server = readServer('*', spec, context);
    if (!(await approve(server.permission))) return problem('not-approved', 'Reaching it was not approved.');
    // By name, since some servers end with an empty cursor, and answer that with their first page.
    const tools = new Map<Json | undefined, JsonObject>();
    await withTimeout(TIMEOUT_MS, stop, async (call) => {
      const cursors = new Set<string | undefined>();
      for (let cursor: string | undefined; !cursors.has(cursor);) {
        cursors.add(cursor);
        const page = await server.request({ method: 'tools/list', cursor }, call);
        const listed = asArray(secrets.inResults.json(valueAt(page, ['tools']) ?? []).value) ?? [];
        for (const tool of listed.filter(isObject)) tools.set(tool.get('name'), asFunctionTool(tool));
        cursor = asString(valueAt(page, ['nextCursor']));
      }
    });
    return ok([...tools.values()]);
  } catch (error) {
    return problem('failed', secrets.inErrors.text((error as Error).message).value);
  } finally {
    await dispose();
  }
}

function asFunctionTool(tool: JsonObject): JsonObject {
  const [name, description, parameters] = ['name', 'description', 'inputSchema'].map((key) => tool.get(key));
  return toJsonObject({ type: 'function', function: { name, description, parameters } });
}

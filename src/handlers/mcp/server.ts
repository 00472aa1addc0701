import type { ClientRequest } from '@modelcontextprotocol/sdk/types.js';
import { printJson } from '../../json/print';
import { asObject, asString, type Json, type JsonObject } from '../../json/value';
import { withVariables } from '../../trust/environment';
import { resolvePath } from '../../trust/paths';
import { permissionFor } from '../../trust/permission';
import type { Permission } from '../../trust/types';
import type { HandlerContext } from '../kind';
import { readCommandLine, workingFolder } from '../process/program';
import { encode, fixedOrigin } from '../url';
import { describeVariables, expand, expandAll, readTexts } from '../variables';
import { Connection, type Route } from './connection';

interface McpServer {
  permission: Permission;
  /** Connects first if need be. Handlers that name the same server share one connection. */
  request(request: ClientRequest, signal: AbortSignal): Promise<Json>;
}

interface Address extends Route {
  does: string;
  details: string[];
}

/** Reads the `mcp` of a handler, and starts nothing. */
export function readServer(key: string, spec: JsonObject, context: HandlerContext): McpServer {
  const server = asObject(spec.get('mcp'));
  if (!server || server.has('command') === server.has('url')) {
    throw new Error(`The "mcp" for "${key}" needs either a "command" or a "url".`);
  }
  const address = server.has('url') ? remote(key, server, context) : local(key, server, context);
  const details = [...address.details, ...describeVariables(spec, context)];
  const covered = [spec, address.targets, context.scope.folder];
  return {
    permission: permissionFor(`The handler for "${key}" ${address.does}.`, details, covered),
    request: (request, signal) =>
      context
        .keep(`mcp ${printJson([server, address.targets])}`, () => new Connection(address))
        .request(request, signal),
  };
}

function local(key: string, server: JsonObject, context: HandlerContext): Address {
  const { folder } = context.scope;
  const cwd = workingFolder(server, key, folder);
  const realCwd = resolvePath(cwd, folder);
  const { program, args, details, targets } = readCommandLine(server.get('command'), key, realCwd, context.env);
  const variables = readTexts(server.get('env'), `"env" for "${key}"`);
  return {
    does: 'starts an MCP server',
    details: [...details, ...variables.map(([name, value]) => `Sets: ${name}=${value}`)],
    targets,
    async open() {
      const env = withVariables(context.env, expandAll(variables, context));
      const log = (line: string): void => context.log('mcp', line);
      return (await import('./stdio')).stdioLink({
        program,
        args: args.map((word) => expand(word, context)),
        env,
        log,
        cwd,
      });
    },
  };
}

function remote(key: string, server: JsonObject, context: HandlerContext): Address {
  const url = asString(server.get('url')) ?? '';
  const headers = readTexts(server.get('headers'), `"headers" for "${key}"`);
  return {
    does: 'calls an MCP server',
    details: [
      `Host: ${fixedOrigin(url, key)}`,
      `Address: ${url}`,
      ...headers.map(([name, value]) => `Header: ${name}: ${value}`),
    ],
    targets: [],
    async open() {
      const { streamableLink } = await import('./streamable');
      return streamableLink(new URL(expand(url, context, encode)), expandAll(headers, context), context.fetch);
    },
  };
}

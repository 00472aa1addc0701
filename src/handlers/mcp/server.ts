import { printJson } from '../../json/print';
import { asObject, asString, type Json, type JsonObject } from '../../json/value';
import { withVariables } from '../../trust/environment';
import { resolvePath } from '../../trust/paths';
import { permissionFor } from '../../trust/permission';
import type { Permission } from '../../trust/types';
import type { HandlerContext, RunningCall } from '../kind';
import { readCommandLine, workingFolder } from '../process/program';
import { encode, fixedOrigin } from '../url';
import { describeVariables, expand, expandAll, readTexts } from '../variables';
import { Connection, type Route } from './connection';
import { Login } from './login';
import type { McpRequest } from './session';

interface McpServer {
  permission: Permission;
  /** Connects first if need be. Handlers that name the same server share one connection. */
  request(request: McpRequest, call: RunningCall): Promise<Json>;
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
    request: (request, call) =>
      context.keep(`mcp ${printJson([server, address.targets])}`, () => new Connection(address)).request(request, call),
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
  const oauth = readTexts(server.get('oauth'), `"oauth" for "${key}"`);
  const address = (): URL => new URL(expand(url, context, encode));
  const hasOwnToken = headers.some(([name]) => name.toLowerCase() === 'authorization');
  return {
    does: 'calls an MCP server',
    details: [
      `Host: ${fixedOrigin(url, key)}`,
      `Address: ${url}`,
      ...headers.map(([name, value]) => `Header: ${name}: ${value}`),
      ...oauth.map(([name, value]) => `OAuth: ${name}: ${value}`),
    ],
    targets: [],
    makeLogin: hasOwnToken ? undefined : () => new Login(address(), expandAll(oauth, context), context),
    async open(login) {
      const { streamableLink } = await import('./streamable');
      return streamableLink(address(), expandAll(headers, context), context.fetch, login);
    },
  };
}

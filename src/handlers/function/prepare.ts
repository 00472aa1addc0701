import { existsSync } from 'node:fs';
import path from 'node:path';
import { asString, type Json, type JsonObject } from '../../json/value';
import { resolvePath } from '../../trust/paths';
import { permissionFor } from '../../trust/permission';
import type { Permission } from '../../trust/types';
import { bundlePath } from '../context';
import { CannotStart, type HandlerContext, type Prepare, type RunningCall } from '../kind';
import type { Launch } from '../process/child';
import { workingFolder } from '../process/program';
import { Host, type HostRequest } from './host';
import pythonHost from './host.py?raw';
import { Pool } from './pool';
import { findPython } from './python';

/** The file that a `function` handler names. */
export interface FunctionFile {
  /** What follows the `#`. */
  name: string | undefined;
  isPython: boolean;
  permission: Permission;
  /** The lines of the permission. The first names the function. */
  details: string[];
  /** Loads the file first, if no process has. */
  send(request: HostRequest, call: RunningCall): Promise<Json>;
}

export const prepareFunction: Prepare = async ({ key, tool, spec, takesOneArgument }, context) => {
  const file = await readFunction(key, spec, context);
  return {
    permission: file.permission,
    run: (args, call) => file.send({ name: file.name ?? tool, tool, arguments: args, takesOneArgument }, call),
  };
};

/** Reads the `function` of a handler, and starts nothing. */
export async function readFunction(key: string, spec: JsonObject, context: HandlerContext): Promise<FunctionFile> {
  const [, written, language, name] =
    /^(.+\.(py|[cm]?[jt]s))(?:#([^#]+))?$/i.exec(asString(spec.get('function')) ?? '') ?? [];
  if (!written) {
    throw new Error(
      `The "function" for "${key}" must name a .py, .js or .ts file and a function, as in "tools.py#lookup".`,
    );
  }
  const file = resolvePath(written, context.scope.folder);
  const folder = workingFolder(spec, key, context.scope.folder);
  const python =
    language!.toLowerCase() === 'py'
      ? await findPython({ ...context, scope: { ...context.scope, folder } })
      : undefined;
  const details = [
    `Function: ${name ?? (key === '*' ? 'the function named as the tool' : key)}`,
    `File: ${file}`,
    `Interpreter: ${python ?? 'Node.js'}`,
    `Folder: ${folder}`,
  ];
  const log = (line: string): void => context.log(path.basename(file), line);
  const start = (): Host =>
    new Host(file, { ...(python ? pythonLaunch(python, file, context) : nodeLaunch(file, context)), cwd: folder, log });
  return {
    name,
    isPython: python !== undefined,
    details,
    permission: permissionFor(`The handler for "${key}" runs a function.`, details, spec),
    send(request, call) {
      if (!existsSync(file)) throw new CannotStart(`Cannot read ${written}: there is no such file.`);
      const pool = context.keep(`function ${python} ${file} ${folder}`, () => new Pool(start));
      return pool.call(request, call);
    },
  };
}

type Runtime = Omit<Launch, 'cwd' | 'log'>;

function pythonLaunch(program: string, file: string, { env }: HandlerContext): Runtime {
  // -B: a cached .pyc is dated to the second, and would hide a quick edit. A launcher script would mangle the source's lines.
  const args = ['-B', '-u', '-c', "import os; exec(os.environ.pop('CHATFILE_HOST'))", file];
  return { program, args, env: { ...env, CHATFILE_HOST: pythonHost } };
}

function nodeLaunch(file: string, context: HandlerContext): Runtime {
  const env = { ...context.env, ELECTRON_RUN_AS_NODE: '1' };
  // Node 26 deprecates `module.register`, and Node 20 has nothing else.
  const args = ['--disable-warning=DEP0205', bundlePath('function-host', context), file];
  return { program: process.execPath, args, env, extraPipe: true };
}

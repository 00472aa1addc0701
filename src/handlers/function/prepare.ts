import { existsSync } from 'node:fs';
import path from 'node:path';
import { asString } from '../../json/value';
import { resolvePath } from '../../trust/paths';
import { permissionFor } from '../../trust/permission';
import { bundlePath } from '../context';
import { CannotStart, type HandlerContext, type Prepare } from '../kind';
import type { Launch } from '../process/child';
import { Host } from './host';
import pythonHost from './host.py?raw';
import { Pool } from './pool';
import { findPython } from './python';

export const prepareFunction: Prepare = async ({ key, tool, spec, takesOneArgument }, context) => {
  const [, written, language, name] =
    /^(.+\.(py|[cm]?[jt]s))(?:#([^#]+))?$/i.exec(asString(spec.get('function')) ?? '') ?? [];
  if (!written) {
    throw new Error(
      `The "function" for "${key}" must name a .py, .js or .ts file and a function, as in "tools.py#lookup".`,
    );
  }
  const { folder } = context.scope;
  const file = resolvePath(written, folder);
  const python = language!.toLowerCase() === 'py' ? await findPython(context) : undefined;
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
    permission: permissionFor(`The handler for "${key}" runs a function.`, details, spec),
    run(args, call) {
      if (!existsSync(file)) throw new CannotStart(`Cannot read ${written}: there is no such file.`);
      const pool = context.keep(`function ${python} ${file}`, () => new Pool(start));
      return pool.call({ name: name ?? tool, tool, arguments: args, takesOneArgument }, call);
    },
  };
};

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

import path from 'node:path';
import { contains } from '../../trust/paths';
import type { HandlerContext } from '../kind';
import { findFirstProgram, findProgram, isProgram } from '../process/program';

/** The user's choice, else the active virtual environment, else the nearest one in the workspace, else PATH's. */
export async function findPython({ python, env, scope }: HandlerContext): Promise<string> {
  const chosen = await python?.();
  if (chosen) return findProgram(chosen, process.cwd(), env) ?? chosen;
  const isWindows = process.platform === 'win32';
  const nearby = foldersUpToRoots(scope.folder, scope.roots).flatMap((folder) =>
    ['.venv', 'venv'].map((name) => path.join(folder, name)),
  );
  const found =
    [...(env.VIRTUAL_ENV ? [env.VIRTUAL_ENV] : []), ...nearby]
      .map((environment) => path.join(environment, isWindows ? 'Scripts/python.exe' : 'bin/python'))
      .find(isProgram) ?? findFirstProgram(isWindows ? ['python', 'py'] : ['python3', 'python'], scope.folder, env);
  if (found) return found;
  throw new Error(
    'Python was not found. Install it, or name it in CHATFILE_PYTHON or the setting chatfile.pythonPath.',
  );
}

function foldersUpToRoots(folder: string, roots: readonly string[]): string[] {
  const parent = path.dirname(folder);
  const goesOn = parent !== folder && roots.some((root) => contains(root, parent));
  return [folder, ...(goesOn ? foldersUpToRoots(parent, roots) : [])];
}

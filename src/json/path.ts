import { asObject, isObject, type Json } from './value';

export type Path = readonly (string | number)[];

export function toPointer(path: Path): string {
  return path.map((step) => `/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

/** As `[...path, step]`, which takes several times as long and leaves spare room in the list. */
export function below(path: Path, step: string | number): Path {
  const longer = new Array<string | number>(path.length + 1);
  for (let i = 0; i < path.length; i++) longer[i] = path[i]!;
  longer[path.length] = step;
  return longer;
}

/** List positions come back as strings, which everything that takes a path accepts. */
export function fromPointer(pointer: string): Path {
  return pointer
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}

export function valueAt(root: Json | undefined, path: Path): Json | undefined {
  let value = root;
  for (const step of path) {
    if (isObject(value)) value = value.get(String(step));
    else if (Array.isArray(value)) value = value[Number(step)];
    else return undefined;
  }
  return value;
}

/** A copy of `root` with `value` at the path. Objects that are missing on the way are made. */
export function withValueAt(root: Json | undefined, path: Path, value: Json): Json {
  const [step, ...rest] = path;
  if (step === undefined) return value;
  const member = withValueAt(valueAt(root, [step]), rest, value);
  return Array.isArray(root) ? root.with(Number(step), member) : new Map(asObject(root)).set(String(step), member);
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.length <= path.length && prefix.every((step, i) => String(step) === String(path[i]));
}

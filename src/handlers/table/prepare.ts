import { statSync } from 'node:fs';
import { asString, isObject, type Json } from '../../json/value';
import { resolveNamedPath } from '../../trust/paths';
import { bundlePath } from '../context';
import { encodingOf } from '../encoding';
import { CannotStart, type Definition, type Prepare } from '../kind';
import { Tables, type Query } from './look-up';

/** Reading a smaller table takes less time than starting a thread. */
const LARGE_BYTES = 250_000;

export const prepareTable: Prepare = (definition, context) => {
  const written = readQuery(definition);
  const { path, permission } = resolveNamedPath(written.file, context.scope);
  const query = { ...written, path };
  const holder = async (): Promise<Pick<Tables, 'lookUp'>> => {
    if (sizeOf(path) < LARGE_BYTES) return context.keep('tables', () => new Tables());
    const { TableThread } = await import('./thread');
    return context.keep(`table ${path}`, () => new TableThread(bundlePath('table', context)));
  };
  return {
    permission,
    async run(args) {
      const rows = await (await holder()).lookUp(query, args);
      if (!rows.ok) throw new CannotStart(rows.message);
      return rows.value;
    },
  };
};

function readQuery(definition: Definition): Omit<Query, 'path'> {
  const { key, spec } = definition;
  const [file, select, where] = [asString(spec.get('table')), spec.get('select'), spec.get('where')];
  const isText = (value: Json): value is string => typeof value === 'string';
  if (!file) throw new Error(`The "table" for "${key}" must be the path of a CSV, TSV or JSON file.`);
  if (select !== undefined && !(Array.isArray(select) && select.every(isText))) {
    throw new Error(`The "select" for "${key}" must be a list of column names.`);
  }
  if (where !== undefined && !(isObject(where) && [...where.values()].every(isText))) {
    throw new Error(`The "where" for "${key}" must give an argument's name for each column.`);
  }
  return { file, select, where: where as Query['where'], encoding: encodingOf(definition) };
}

function sizeOf(path: string): number {
  try {
    return statSync(path).size;
  } catch {
    // Reading it will say what is wrong.
    return 0;
  }
}

import { foldName } from '../documents/delimited';
import { readTable, type Table, type TableOrProblem } from '../documents/table';
import { printAsText, printSpaced } from '../json/print';
import { asString, isObject, type Json, type JsonObject } from '../json/value';
import { resolveNamedPath } from '../trust/paths';
import type { Kept, Prepare } from './kind';
import { stampOf } from '../documents/stamp';
import { rowsWhere, spellingHint } from './table-index';

interface LoadedTable extends Kept {
  stamp?: string;
  table?: Promise<TableOrProblem>;
}

interface Query {
  file: string;
  select: string[] | undefined;
  /** Column to argument. */
  where: Map<string, string> | undefined;
}

export const prepareTable: Prepare = ({ key, spec }, context) => {
  const query = readQuery(key, spec);
  const { path, permission } = resolveNamedPath(query.file, context.scope);
  const load = (knownColumns: string[]): Promise<TableOrProblem> => {
    const loaded = context.keep(`table ${path}#${knownColumns.length > 0 ? key : ''}`, (): LoadedTable => ({}));
    const stamp = `${stampOf(path)} ${knownColumns.join()}`;
    if (loaded.stamp !== stamp) Object.assign(loaded, { stamp, table: readTable(path, knownColumns) });
    return loaded.table!;
  };
  return {
    permission,
    async run(args) {
      const names = [...(query.where ?? args).keys(), ...(query.select ?? [])];
      let table = await load([]);
      // A title may have been taken for the header.
      if ('problem' in table || (table.headerLine && !hasColumns(table, names))) table = await load(names);
      if ('problem' in table) throw new Error(`Cannot read ${query.file}: ${table.problem}.`);
      return lookUp(table, query, args);
    },
  };
};

function hasColumns({ columns }: Table, names: string[]): boolean {
  return names.every((name) => columns.includes(name) || columns.map(foldName).includes(foldName(name)));
}

function readQuery(key: string, spec: JsonObject): Query {
  const [file, select, where] = [asString(spec.get('table')), spec.get('select'), spec.get('where')];
  const isText = (value: Json): value is string => typeof value === 'string';
  if (!file) throw new Error(`The "table" for "${key}" must be the path of a CSV, TSV or JSON file.`);
  if (select !== undefined && !(Array.isArray(select) && select.every(isText))) {
    throw new Error(`The "select" for "${key}" must be a list of column names.`);
  }
  if (where !== undefined && !(isObject(where) && [...where.values()].every(isText))) {
    throw new Error(`The "where" for "${key}" must give an argument's name for each column.`);
  }
  return { file, select, where: where as Query['where'] };
}

function lookUp(table: Table, { file, select, where }: Query, args: JsonObject): Json {
  if (table.rows.length === 0) throw new Error(`${file} has no rows.`);
  const columnFor = (name: string): string => findColumn(table, name, file);
  const pairs = where ? [...where] : [...args.keys()].map((name) => [name, name] as const);
  const conditions = pairs
    .map(([name, argument]) => ({ name, column: columnFor(name), value: args.get(argument) }))
    .filter((condition): condition is typeof condition & { value: Json } => condition.value !== undefined);
  // The file's spelling of a name wins over the table's, so that saving the header another way changes no result.
  const nameOf = (column: string): string => conditions.find((each) => each.column === column)?.name ?? column;
  const shown = select?.map((name) => [name, columnFor(name)] as const);

  const rows = rowsWhere(table, conditions);
  if (rows.length === 0) {
    const wanted = conditions.map(({ name, value }) => `${name} = ${printSpaced(value)}`).join(' and ');
    const hints = conditions.flatMap((condition) => spellingHint(table, condition) ?? []);
    throw new Error([`No row has ${wanted}.`, ...hints].join(' '));
  }
  return rows.map((row) =>
    shown
      ? new Map(shown.map(([name, column]) => [name, row.get(column) ?? null]))
      : new Map([...row].map(([column, cell]) => [nameOf(column), cell])),
  );
}

function findColumn({ columns, headerLine }: Table, name: string, file: string): string {
  if (columns.includes(name)) return name;
  const alike = columns.filter((column) => foldName(column) === foldName(name));
  if (alike.length === 1) return alike[0]!;
  if (alike.length > 1) throw new Error(`In ${file}, "${name}" could mean any of the columns ${printAsText(alike)}.`);
  const header = headerLine ? `Its header, on line ${headerLine}, has` : 'It has';
  throw new Error(`${file} has no column "${name}". ${header} ${printAsText(columns.slice(0, 100))}.`);
}

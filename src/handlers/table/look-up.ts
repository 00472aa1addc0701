import { foldName } from '../../documents/delimited';
import { stampOf } from '../../documents/stamp';
import { readTable, type Table, type TableOrProblem } from '../../documents/table';
import { printAsText, printJson, printSpaced } from '../../json/print';
import type { Json, JsonObject } from '../../json/value';
import { MAX_OUTPUT_BYTES, tooMuchOutput } from '../limits';
import { rowsWhere, spellingHint } from './match';

export interface Query {
  /** As the chat names it. */
  file: string;
  path: string;
  select: string[] | undefined;
  /** Column to argument. */
  where: Map<string, string> | undefined;
}

/** The tables that have been read. Each is read again when it changes. */
export class Tables {
  private readonly loaded = new Map<string, { stamp: string; table: Promise<TableOrProblem> }>();

  async lookUp(query: Query, args: JsonObject): Promise<Json> {
    const names = [...(query.where ?? args).keys(), ...(query.select ?? [])];
    let table = await this.load(query.path, []);
    // A title may have been taken for the header.
    if ('problem' in table || (table.headerLine && !hasColumns(table, names)))
      table = await this.load(query.path, names);
    if ('problem' in table) throw new Error(`Cannot read ${query.file}: ${table.problem}.`);
    return rowsFor(table, query, args);
  }

  private load(path: string, knownColumns: string[]): Promise<TableOrProblem> {
    const key = `${knownColumns.length > 0} ${path}`;
    const stamp = `${stampOf(path)} ${knownColumns.join()}`;
    if (this.loaded.get(key)?.stamp !== stamp) this.loaded.set(key, { stamp, table: readTable(path, knownColumns) });
    return this.loaded.get(key)!.table;
  }
}

function hasColumns({ columns }: Table, names: string[]): boolean {
  return names.every((name) => columns.includes(name) || columns.map(foldName).includes(foldName(name)));
}

function rowsFor(table: Table, { file, select, where }: Query, args: JsonObject): Json {
  if (table.rowCount === 0) throw new Error(`${file} has no rows.`);
  const columnFor = (name: string): string => findColumn(table, name, file);
  const pairs = where ? [...where] : [...args.keys()].map((name) => [name, name] as const);
  const conditions = pairs
    .map(([name, argument]) => ({ name, column: columnFor(name), value: args.get(argument) }))
    .filter((condition): condition is typeof condition & { value: Json } => condition.value !== undefined);
  // The file's spelling of a name wins over the table's, so that saving the header another way changes no result.
  const nameOf = (column: string): string => conditions.find((each) => each.column === column)?.name ?? column;
  const shown = select?.map((name) => [name, columnFor(name)] as const);

  const results: JsonObject[] = [];
  let length = 0;
  for (const row of rowsWhere(table, conditions)) {
    const result = shown
      ? new Map(shown.map(([name, column]) => [name, row.get(column) ?? null]))
      : new Map([...row].map(([column, cell]) => [nameOf(column), cell]));
    length += printJson(result).length;
    if (length > MAX_OUTPUT_BYTES) throw tooMuchOutput();
    results.push(result);
  }
  if (results.length > 0) return results;
  const wanted = conditions.map(({ name, value }) => `${name} = ${printSpaced(value)}`).join(' and ');
  const hints = conditions.flatMap((condition) => spellingHint(table, condition) ?? []);
  throw new Error([`No row has ${wanted}.`, ...hints].join(' '));
}

function findColumn({ columns, headerLine }: Table, name: string, file: string): string {
  if (columns.includes(name)) return name;
  const alike = columns.filter((column) => foldName(column) === foldName(name));
  if (alike.length === 1) return alike[0]!;
  if (alike.length > 1) throw new Error(`In ${file}, "${name}" could mean any of the columns ${printAsText(alike)}.`);
  const header = headerLine ? `Its header, on line ${headerLine}, has` : 'It has';
  throw new Error(`${file} has no column "${name}". ${header} ${printAsText(columns.slice(0, 100))}.`);
}

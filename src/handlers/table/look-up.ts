import { ok, problem, type Problem, type Result } from '../../common/result';
import { foldName } from '../../documents/delimited';
import { stampOf } from '../../documents/stamp';
import { readTable, type Table, type TableResult } from '../../documents/table';
import { printAsText, printJson, printSpaced } from '../../json/print';
import { toJson, type Json, type JsonObject } from '../../json/value';
import { ENCODING_ADVICE } from '../encoding';
import { MAX_OUTPUT_BYTES, tooMuchOutput } from '../limits';
import { rowsWhere, spellingHint } from './match';

export interface Query {
  /** As the chat names it. */
  file: string;
  path: string;
  encoding: string | undefined;
  select: string[] | undefined;
  /** Column to argument. */
  where: Map<string, string> | undefined;
}

/** `unusable`: no call could succeed, as the file cannot be read or lacks a column that the handler names. */
export type LookUp<Value> = Result<Value, Problem<'unusable'>>;

/** The tables that have been read. Each is read again when it changes. */
export class Tables {
  private readonly loaded = new Map<string, { stamp: string; table: Promise<TableResult> }>();

  /** A call that finds nothing gives `{error}`, which the model gets as an ordinary result. */
  async lookUp(query: Query, args: JsonObject): Promise<LookUp<Json>> {
    const { file, where, select = [] } = query;
    const names = [...(where ?? args).keys(), ...select];
    let read = await this.load(query, []);
    // A title may have been taken for the header.
    if (!read.ok || (read.value.headerLine && !hasColumns(read.value, names))) read = await this.load(query, names);
    if (!read.ok) {
      const advice = read.kind === 'encoding' ? `; ${ENCODING_ADVICE}` : '';
      return problem('unusable', `Cannot read ${file}: ${read.message}${advice}.`);
    }
    const table = read.value;
    if (table.rowCount === 0) return ok(toJson({ error: `${file} has no rows.` }));
    const [inHandler] = [...(where?.keys() ?? []), ...select].flatMap((name) => whyNoColumn(table, name, file) ?? []);
    if (inHandler) return problem('unusable', inHandler);
    const [inCall] = names.flatMap((name) => whyNoColumn(table, name, file) ?? []);
    return ok(inCall ? toJson({ error: inCall }) : rowsFor(table, query, args));
  }

  private load({ path, encoding }: Query, knownColumns: string[]): Promise<TableResult> {
    const key = `${knownColumns.length > 0} ${encoding} ${path}`;
    const stamp = `${stampOf(path)} ${knownColumns.join()}`;
    if (this.loaded.get(key)?.stamp !== stamp)
      this.loaded.set(key, { stamp, table: readTable(path, knownColumns, encoding) });
    return this.loaded.get(key)!.table;
  }
}

function hasColumns(table: Table, names: string[]): boolean {
  return names.every((name) => columnsNamed(table, name).length > 0);
}

function rowsFor(table: Table, { select, where }: Query, args: JsonObject): Json {
  const columnFor = (name: string): string => columnsNamed(table, name)[0]!;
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
  return toJson({ error: [`No row has ${wanted}.`, ...hints].join(' ') });
}

function columnsNamed({ columns }: Table, name: string): string[] {
  return columns.includes(name) ? [name] : columns.filter((column) => foldName(column) === foldName(name));
}

function whyNoColumn(table: Table, name: string, file: string): string | undefined {
  const alike = columnsNamed(table, name);
  if (alike.length === 1) return undefined;
  if (alike.length > 1) return `In ${file}, "${name}" could mean any of the columns ${printAsText(alike)}.`;
  const header = table.headerLine ? `Its header, on line ${table.headerLine}, has` : 'It has';
  return `${file} has no column "${name}". ${header} ${printAsText(table.columns.slice(0, 100))}.`;
}

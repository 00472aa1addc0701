import { handlerFor } from '../../../chat/handler-kinds';
import type { Chat, Tool } from '../../../chat/types';
import { readTable, rowsOf } from '../../../documents/table';
import { valueAt } from '../../../json/path';
import { asArray, asObject, asString, type Json, type JsonLike, type JsonObject } from '../../../json/value';
import type { TemplateAccess } from '../../../prompt/source/types';
import { resolveNamedPath } from '../../../trust/paths';
import { quoted } from '../../notes';
import { Unconvertible, type Notes } from '../../types';

type Access = Pick<TemplateAccess, 'scope' | 'approve'>;

export interface CarriedHandlers {
  mocks: Map<string, Json>;
  tables: Map<string, JsonLike>;
  /** The tools that are left to the user. */
  others: string[];
}

/** The handlers that are only data. A table's rows are read here, so that the program needs no file and no CSV reader. */
export async function carriedHandlers(chat: Chat, access: Access, notes: Notes): Promise<CarriedHandlers> {
  const carried: CarriedHandlers = { mocks: new Map(), tables: new Map(), others: [] };
  for (const tool of chat.tools) {
    const spec = asObject(handlerFor(chat, tool.name)?.spec);
    const mock = asArray(spec?.get('mock'));
    if (mock) carried.mocks.set(tool.name, mock);
    else if (spec?.has('table')) carried.tables.set(tool.name, await tableOf(spec, tool, access));
    else carried.others.push(tool.name);
  }
  if (carried.others.length > 0) notes.add(`Fill in run_tool for ${quoted(carried.others)}.`);
  return carried;
}

async function tableOf(spec: JsonObject, { parameters }: Tool, { scope, approve }: Access): Promise<JsonLike> {
  const file = asString(spec.get('table')) ?? '';
  const { path, permission } = resolveNamedPath(file, scope);
  if (permission && !(await approve(permission))) throw new Unconvertible(`Reading ${file} was not approved.`);
  const [select, where] = [asArray(spec.get('select')), asObject(spec.get('where'))];
  const looked = where ? [...where.keys()] : (asArray(valueAt(parameters, ['required'])) ?? []);
  const read = await readTable(
    path,
    [...looked, ...(select ?? [])].flatMap((column) => asString(column) ?? []),
    asString(spec.get('encoding')),
  );
  if (!read.ok) throw new Unconvertible(`Cannot read ${file}: ${read.message}.`);
  const table = read.value;
  const { columns } = table;
  return { select, where, columns, rows: rowsOf(table).map((row) => columns.map((column) => row.get(column) ?? null)) };
}

import { handlerFor, kindsOf } from '../../chat/handler-kinds';
import type { Chat } from '../../chat/types';
import { ok, problem, type Result } from '../../common/result';
import { readTextFile } from '../../files/text-file';
import { valueInCode, type CodeAccess, type ToolsInCode } from '../../handlers/definitions';
import { nameOfTool } from '../../handlers/mcp/add-tools';
import { isObject, type Json, type JsonObject } from '../../json/value';
import { isTool, readTools } from '../in/tools';
import { Unconvertible, type Notes } from '../types';

/** A list of definitions in a Python or JavaScript file. */
export interface ToolList {
  /** Absolute. */
  file: string;
  name: string;
  /** What messages call it. */
  label: string;
}

/** The lists are all that the app sends, so any other tool of the chat is gone, unless an MCP server has it. */
export async function offerOfLists(chat: Chat, lists: ToolList[], access: CodeAccess): Promise<ToolsInCode> {
  const offer: ToolsInCode = { tools: new Map(), gone: new Map(), problems: [], notes: [] };
  for (const list of lists) {
    const notes: Notes = new Set();
    const value = await valueOf(list, access, notes);
    const tools = value.ok ? toolsIn(value.value, notes) : value;
    if (!tools.ok) offer.problems.push(`The tools cannot be read from ${list.label}. ${tools.message}`);
    for (const tool of tools.ok ? tools.value : []) offer.tools.set(nameOfTool(tool), { tool, source: list.label });
    offer.notes.push(...notes);
  }
  for (const { name } of offer.problems.length === 0 ? chat.tools : []) {
    const isServed = kindsOf(handlerFor(chat, name)?.spec).includes('mcp');
    if (!offer.tools.has(name) && !isServed) offer.gone.set(name, lists.map(({ label }) => label).join(' or '));
  }
  return offer;
}

/**
 * Running the file gives the list as the app has it. But an app may not load without its key or its packages, or may not
 * export the list, and then one that is written out in full is read from the source.
 */
async function valueOf({ file, name, label }: ToolList, access: CodeAccess, notes: Notes): Promise<Result<Json>> {
  const loaded = await valueInCode(`${file}#${name}`, access);
  if (loaded.ok) {
    for (const note of loaded.value.notes) notes.add(note);
    return ok(loaded.value.value);
  }
  if (loaded.kind === 'not-approved' || access.signal.aborted) return loaded;
  const { constantIn } = await import('../code/constant');
  const written = await readTextFile(file).then(
    (text) => constantIn(text, name),
    () => undefined,
  );
  if (written === undefined) return loaded;
  notes.add(`${label} was read as it is written, since running the file did not give it: ${loaded.message}`);
  return ok(written);
}

function toolsIn(value: Json, notes: Notes): Result<JsonObject[]> {
  const notAList = problem('invalid', 'It is not a list of definitions, or an object that has them by name.');
  if (!Array.isArray(value) && !isObject(value)) return notAList;
  try {
    const tools = readTools(value, notes) ?? [];
    const stray = tools.findIndex((tool) => !isTool(tool) || nameOfTool(tool as JsonObject) === '');
    if (stray < 0) return ok(tools as JsonObject[]);
    const advice = tools[stray] === null ? ' A JavaScript function has no types or description when it runs.' : '';
    return problem('invalid', `Entry ${stray + 1} is not the definition of a tool.${advice}`);
  } catch (error) {
    if (error instanceof Unconvertible) return notAList;
    throw error;
  }
}

import { hostedKind, VENDOR_TOOL_KEYS } from '../../chat/read';
import { parseValue } from '../../json/parse';
import { asObject, asString, isObject, toJsonObject, type Json, type JsonObject } from '../../json/value';
import { isBlank, noteOtherKeys, quoted } from '../notes';
import { Unconvertible, type Notes } from '../types';
import { isTranslated } from './translated';

const SCHEMA_KEYS = ['parameters', 'input_schema', 'inputSchema'];
const READ_KEYS = ['type', 'name', 'description', 'strict', ...SCHEMA_KEYS, ...VENDOR_TOOL_KEYS];

export function isTool(value: Json): boolean {
  if (!isObject(value)) return false;
  if (isTranslated(value)) return ['功能', '函数', '参数'].some((key) => isObject(value.get(key)));
  const definition = asObject(value.get('function')) ?? value;
  if (typeof definition.get('name') !== 'string' || definition.has('arguments')) return false;
  const isBrief = definition.has('description') && definition.size === 2;
  return value.get('type') === 'function' || isBrief || SCHEMA_KEYS.some((key) => definition.has(key));
}

/** A list of tools in any API's form, or the JSON text of one. `keepsBare` is for a request, which may hold bare ones. */
export function readTools(written: Json | undefined, notes: Notes, keepsBare = false): Json[] | undefined {
  if (written === undefined || (isBlank(written) && !Array.isArray(written))) return undefined;
  const value = typeof written === 'string' ? parseValue(written) : written;
  const tools = isObject(value) ? listOf(value) : value;
  if (!Array.isArray(tools)) throw new Unconvertible('"tools" must be a list, or the JSON text of one.', ['tools']);
  return tools.flatMap((tool) => {
    if (!isObject(tool) || tool.has('function') || isTranslated(tool) || hostedKind(tool)) return [tool];
    const type = asString(tool.get('type'));
    const isForeign = type !== undefined || tool.has('input_schema') || tool.has('inputSchema');
    if (keepsBare && !isForeign) return [tool];
    if (tool.has('name') && (type === undefined || type === 'function' || tool.has('input_schema'))) {
      return [functionTool(tool, notes)];
    }
    notes.add(`The tool ${quoted([asString(tool.get('name')) ?? type ?? ''])} was left out: it is not a function.`);
    return [];
  });
}

/** One tool, or the AI SDK's definitions by name. */
function listOf(value: JsonObject): Json {
  if (isTool(value)) return [value];
  const named = [...value].flatMap(([name, tool]) => (isObject(tool) ? [new Map([['name', name], ...tool])] : []));
  return named.length === value.size && named.every(isTool) ? named : value;
}

function functionTool(tool: JsonObject, notes: Notes): Json {
  noteOtherKeys(tool, READ_KEYS, "A tool's", notes);
  const [name, description, strict] = ['name', 'description', 'strict'].map((key) => tool.get(key) ?? undefined);
  const parameters = SCHEMA_KEYS.map((key) => tool.get(key)).find(Boolean) ?? undefined;
  const own = Object.fromEntries([...tool].filter(([key]) => VENDOR_TOOL_KEYS.includes(key)));
  return toJsonObject({ type: 'function', function: { name, description, parameters, strict, ...own } });
}

import type { Node } from 'jsonc-parser';
import { readId } from '../../chat/messages';
import { nodeAt } from '../../json/locate';
import { parseDocument, parseValue } from '../../json/parse';
import { valueAt, type Path } from '../../json/path';
import { printJson } from '../../json/print';
import { asString, isObject, type JsonObject } from '../../json/value';

export interface WrittenCall {
  id: string | undefined;
  name: string;
  /** As the model wrote them, which may not be JSON. */
  arguments: string;
}

interface CallSection {
  calls: WrittenCall[];
  /** The text after the calls; all of it, if it names no tool. */
  rest: string;
}

const NAMED_CALL = /^([^\s[\]{}<>]+)\s*(?:\[CALL_ID\]\s*(?:([^\s[\]{}]+)\s*)?)?(?:\[ARGS\]|(?=\{))/;

/** Whether a tool's parameter is a string. In XML, nothing else tells the text `1` from the number. */
export type TakesText = (tool: string, parameter: string) => boolean;

/** The two XML forms inside `<tool_call>`: Qwen3-Coder's and GLM's. Each is the whole call, and one argument. */
const XML_FORMS = [
  [/^<function=([^\s<>]+)>([^]*?)(?:<\/function>)?$/, /\s*<parameter=([^<>]+)>\n?([^]*?)\n?<\/parameter>/gy],
  [/^([\w.-]+)\s*(<arg_key>[^]*)$/, /\s*<arg_key>([^<>]+)<\/arg_key>\s*<arg_value>([^]*?)<\/arg_value>/gy],
] as const;

/** Reads what follows a call marker: a JSON call, a list of them, XML, or Mistral's `name[ARGS]{…}`. */
export function readCalls(body: string, takesText: TakesText): CallSection {
  const text = body.trim();
  if (/^[[{]/.test(text)) return readJsonCalls(text) ?? { calls: [], rest: text };
  const xml = readXmlCall(text, takesText);
  if (xml) return { calls: [xml], rest: '' };
  const named = NAMED_CALL.exec(text);
  if (!named) return { calls: [], rest: text };
  const written = text.slice(named[0].length).trim();
  const end = wholeValueEnd(written, parseDocument(written).tree) ?? written.length;
  return {
    calls: [{ id: named[2], name: named[1]!, arguments: written.slice(0, end) }],
    rest: written.slice(end),
  };
}

function readXmlCall(text: string, takesText: TakesText): WrittenCall | undefined {
  for (const [callForm, argumentForm] of XML_FORMS) {
    const [, name, written = ''] = callForm.exec(text) ?? [];
    if (name === undefined) continue;
    const args: JsonObject = new Map();
    let end = 0;
    for (const [whole, key, value] of written.matchAll(argumentForm)) {
      const parsed = takesText(name, key!)
        ? undefined
        : parseValue(value!.trim().replace(/^(?:True|False)$/, (word) => word.toLowerCase()));
      args.set(key!, parsed === undefined ? value! : parsed);
      end += whole.length;
    }
    return { id: undefined, name, arguments: written.slice(end).trim() === '' ? printJson(args) : written };
  }
  return undefined;
}

function readJsonCalls(text: string): CallSection | undefined {
  const json = parseDocument(text);
  const paths: Path[] = Array.isArray(json.value) ? json.value.map((_, i) => [i]) : [[]];
  const calls: WrittenCall[] = [];
  for (const path of paths) {
    const call = valueAt(json.value, path);
    if (!isObject(call)) return undefined;
    const name = asString(call.get('tool_name') ?? call.get('name'));
    if (!name) return undefined;
    const key = call.has('arguments') ? 'arguments' : 'parameters';
    const value = call.get(key) ?? new Map();
    // The parser's guess at broken JSON must never run, so such arguments stay as they were written.
    const isWhole = wholeValueEnd(text, nodeAt(json, path)) !== undefined;
    const args = isWhole ? (asString(value) ?? printJson(value)) : text.slice(nodeAt(json, [...path, key])?.offset);
    calls.push({ id: readId(call.get('tool_call_id') ?? call.get('id')), name, arguments: args });
    if (!isWhole) break;
  }
  return calls.length > 0 ? { calls, rest: text.slice(wholeValueEnd(text, json.tree) ?? text.length) } : undefined;
}

/** Where a value ends, if it is strict JSON. */
function wholeValueEnd(text: string, node: Node | undefined): number | undefined {
  const end = node && node.offset + node.length;
  return node && parseValue(text.slice(node.offset, end)) !== undefined ? end : undefined;
}

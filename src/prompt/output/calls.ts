import { readId } from '../../chat/messages';
import { parseDocument, parseValue } from '../../json/parse';
import { nodeAt } from '../../json/locate';
import { valueAt, type Path } from '../../json/path';
import { printJson } from '../../json/print';
import { asString, isObject, type Json } from '../../json/value';

export interface WrittenCall {
  id: string | undefined;
  name: string;
  /** As the model wrote them, which may not be JSON. */
  arguments: string;
}

const NAMED_CALL = /^([^\s[\]{}<>]+)\s*(?:\[CALL_ID\]\s*([^\s[\]{}]*)\s*)?(?:\[ARGS\]|(?=\{))/;

/** Reads what follows a call marker. Gives no call if it names no tool. */
export function readCalls(body: string): WrittenCall[] {
  const text = body.trim();
  if (/^[[{]/.test(text)) return readJsonCalls(text);
  const named = NAMED_CALL.exec(text);
  return named ? [{ id: named[2] || undefined, name: named[1]!, arguments: text.slice(named[0].length).trim() }] : [];
}

function readJsonCalls(text: string): WrittenCall[] {
  const json = parseDocument(text);
  const isWhole = parseValue(text) !== undefined;
  const paths: Path[] = Array.isArray(json.value) ? json.value.map((_, i) => [i]) : [[]];
  const calls = paths.map((path): WrittenCall | undefined => {
    const call = valueAt(json.value, path);
    if (!isObject(call)) return undefined;
    const name = asString(call.get('tool_name') ?? call.get('name'));
    const id = readId(call.get('tool_call_id') ?? call.get('id'));
    const key = call.has('arguments') ? 'arguments' : 'parameters';
    if (!name) return undefined;
    if (isWhole) return { id, name, arguments: argumentsText(call.get(key)) };
    // The parser's guess at broken JSON must never run, so the arguments stay as they were written.
    const node = nodeAt(json, [...path, key]);
    const written = node ? text.slice(node.offset, node.offset + node.length) : text;
    const isLastFault = json.problems.every(({ start }) => start >= text.length);
    return { id, name, arguments: node && isLastFault ? written : `${text.slice(node?.offset)} …` };
  });
  return calls.every((call) => call !== undefined) ? calls : [];
}

function argumentsText(value: Json | undefined): string {
  return asString(value) ?? printJson(value ?? new Map());
}

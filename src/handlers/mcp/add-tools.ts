import { appendTopLevel, inSteps, setTopLevel, type EditStep } from '../../chat/edit';
import { ownFileOf } from '../../chat/joined';
import type { ChatFile } from '../../chat/read';
import { isEqual } from '../../json/compare';
import type { TextEdit } from '../../json/edit';
import { valueAt } from '../../json/path';
import { asObject, asString, type JsonObject } from '../../json/value';

export function nameOfTool(tool: JsonObject): string {
  return asString(valueAt(tool, ['function', 'name'])) ?? '';
}

/** Adds the tools, or renews those of the same name, and has `spec` run them. A handler that a tool has already stays. */
export function editsToAddTools(file: ChatFile, tools: JsonObject[], spec: JsonObject): TextEdit[] {
  const names = tools.map(nameOfTool);
  const handlers = asObject(file.chat.root.get('handlers')) ?? new Map<string, never>();
  const takesNoOthers = file.chat.tools.every(({ name }) => names.includes(name) || handlers.has(name));
  const usesStar = handlers.has('*') ? isEqual(handlers.get('*'), spec) : takesNoOthers;
  const keys = (usesStar ? ['*'] : names).filter((key) => !handlers.has(key));
  return inSteps(file, [
    ...tools.map(putTool),
    ...keys.map(
      (key): EditStep =>
        (now) =>
          setTopLevel(now, ['handlers', key], spec),
    ),
  ]);
}

function putTool(tool: JsonObject): EditStep {
  return (file) => {
    const existing = ownFileOf(file).chat.tools.find(({ name }) => name === nameOfTool(tool));
    return existing ? setTopLevel(file, existing.path, tool) : appendTopLevel(file, 'tools', [tool]);
  };
}

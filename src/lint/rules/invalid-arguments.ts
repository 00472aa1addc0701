import { rangeInString } from '../../json/locate';
import { parseDocument, type JsonDocument } from '../../json/parse';
import { valueAt, type Path } from '../../json/path';
import { asObject, asString, isObject, type Json } from '../../json/value';
import { plainlyFits } from '../../schemas/plainly-fits';
import type { ValueProblem } from '../../schemas/problems';
import { validate } from '../../schemas/validate';
import { wasRefused } from '../calls';
import { calling, question, withProperty } from '../examples';
import { remove } from '../fixes';
import { underline } from '../place';
import { expectedCallsOf } from '../placed';
import { toolsByName } from '../schemas';
import type { Finding, Rule } from '../types';
import { valueFixes } from '../value-fixes';
import { quote } from '../wording';

export const invalidArguments: Rule = {
  id: 'invalid-arguments',
  severity: 'error',
  summary: "A call's arguments do not fit the tool's schema.",
  explanation:
    'The value is underlined, also inside a JSON string. A run answers such a call with an error in place of ' +
    'running it; once it has, this is a warning. The arguments under `expect.calls` are checked too, except that ' +
    'they may leave required ones out.',
  example: { ...withProperty({ type: 'string' }), messages: [question, calling('call00001', '{"city": 7}')] },
  *check({ json, chat, native }) {
    const tools = toolsByName(chat);
    for (const call of chat.calls) {
      const schema = tools.get(call.name)?.parameters;
      if (!call.arguments || !isObject(schema) || plainlyFits(schema, call.arguments)) continue;
      const path = [...call.functionPath, 'arguments'];
      const text = asString(valueAt(json.value, path));
      const inner = text === undefined ? undefined : parseDocument(text);
      for (const problem of validate(schema, call.arguments)) {
        const finding = describe(problem, call.name, call.arguments, inner ? [] : path);
        yield {
          ...(inner ? insideString(finding, inner, path) : finding),
          // No provider holds the calls of a history to their schema.
          severity: native || wasRefused(call) ? 'warning' : undefined,
        };
      }
    }
    for (const { keys, path } of expectedCallsOf(chat)) {
      const tool = tools.get(asString(keys.get('name')) ?? '');
      const args = asObject(keys.get('arguments'));
      if (!args || !isObject(tool?.parameters)) continue;
      // A subset may fail `required`, `anyOf` and the like, and the whole still fit.
      const problems = validate(tool.parameters, args).filter(({ keyword }) =>
        /^(type|enum|const|additionalProperties)$/.test(keyword),
      );
      for (const problem of problems) yield describe(problem, tool.name, args, [...path, 'arguments']);
    }
  },
};

function describe(problem: ValueProblem, tool: string, args: Json, base: Path): Finding {
  const path = [...base, ...problem.path];
  const message = `${problem.message} Change the arguments, or the schema of ${quote(tool)}.`;
  if (problem.keyword === 'additionalProperties') return { path, at: 'key', message, fixes: [remove(path)] };
  return { path, message, fixes: valueFixes(problem, valueAt(args, problem.path)!, path) };
}

/** Moves a finding about the JSON in a string, and its fixes, out to that string. */
function insideString(finding: Finding, inner: JsonDocument, path: Path): Finding {
  const fixes = finding.fixes?.map((fix) => ({
    ...fix,
    edits: (json: JsonDocument) =>
      fix
        .edits(inner)
        .map((edit) => ({ ...rangeInString(json, path, edit), text: JSON.stringify(edit.text).slice(1, -1) })),
  }));
  return {
    ...finding,
    path,
    at: finding.path.length > 0 ? { within: underline(inner, finding) } : undefined,
    fixes,
  };
}

import { jsonrepair } from 'jsonrepair';
import { parseDocument, parseValue } from '../../json/parse';
import { valueAt, type Path } from '../../json/path';
import { asString, isObject } from '../../json/value';
import { describeTypeOf } from '../../schemas/problems';
import { wasRefused } from '../calls';
import { calling, question } from '../examples';
import { changeTo } from '../fixes';
import type { Fix, Rule } from '../types';

const MAX_REPAIRED = 20_000;

export const argumentsNotJson: Rule = {
  id: 'arguments-not-json',
  severity: 'error',
  summary: "A call's arguments are not a JSON object.",
  explanation:
    'Arguments are an object, or a string that holds one. Servers refuse a history with anything else. Where a ' +
    'run has already answered the call with an error, this is a warning, and Chatfile sends `{}`. The fix is a ' +
    'guess, since cut-off arguments can be made to look whole.',
  example: { messages: [question, calling('call00001', "{'city': 'Oslo'}")] },
  *check({ json, chat, native }) {
    for (const call of chat.calls) {
      if (call.arguments) continue;
      const path = [...call.functionPath, 'arguments'];
      const written = valueAt(json.value, path)!;
      // Where an API takes only an object, invalid-request says so.
      if (native && typeof written !== 'string') continue;
      const severity = native || wasRefused(call) ? 'warning' : undefined;
      const parsed = typeof written === 'string' ? parseValue(written) : written;
      const fixes = typeof written === 'string' ? repairing(path, asString(parsed) ?? written) : [];
      if (parsed === undefined) {
        const [fault] = parseDocument(written as string).problems;
        const at = fault && fault.end > fault.start ? { within: fault } : undefined;
        yield {
          path,
          at,
          severity,
          fixes,
          message: `These arguments are not JSON. ${fault?.message.replace('This is not JSON. ', '') ?? 'Remove the comment or trailing comma.'}`,
        };
      } else {
        const advice =
          typeof parsed === 'string' ? 'They were probably encoded twice.' : 'Write them as {"name": value}.';
        yield {
          path,
          severity,
          fixes,
          message: `Arguments must be a JSON object, not ${describeTypeOf(parsed)}. ${advice}`,
        };
      }
    }
  },
};

function repairing(path: Path, text: string): Fix[] {
  try {
    const repaired = text.length > MAX_REPAIRED ? '' : jsonrepair(text);
    return isObject(parseValue(repaired)) ? [changeTo(path, repaired, 'Repair the JSON')] : [];
  } catch {
    return [];
  }
}

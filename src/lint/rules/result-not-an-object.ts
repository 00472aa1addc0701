import { rangeOf } from '../../json/locate';
import { parseValue } from '../../json/parse';
import { valueAt, type Path } from '../../json/path';
import { isObject, type Json } from '../../json/value';
import { printedGroups } from '../../prompt/numbering';
import { FORMAT_TRAITS } from '../../prompt/output/formats';
import { calling, question, result } from '../examples';
import { changeTo } from '../fixes';
import { promptFacts } from '../prompt-facts';
import type { FileRule, Fix } from '../types';

export const resultNotAnObject: FileRule = {
  id: 'result-not-an-object',
  severity: 'warning',
  summary: "A tool's result is not an object, which Cohere's templates expect.",
  explanation:
    'Command A was trained on results that are JSON objects. Its own templates print a string bare, print a whole ' +
    "list as one result, or, in Command A Reasoning's, make a result of each character.",
  example: { template: 'command-a', messages: [question, calling(), { ...result(), content: 'Paid' }] },
  async check(context) {
    const { prompt, loaded } = await promptFacts(context);
    if (!loaded || !FORMAT_TRAITS[loaded.format].citesNatively || prompt?.input.grounding !== 'native') return [];
    const { chat } = context;
    const printed = new Map(printedGroups(chat, prompt).map(({ call, items }) => [call?.result, items]));
    return chat.messages.flatMap((message) => {
      if (message.role !== 'tool' || message.content === undefined) return [];
      const { content } = message;
      const parsed = typeof content === 'string' && /^\s*[[{]/.test(content) ? parseValue(content) : undefined;
      // The built-in template, and a chat that is sent, have JSON text read as a value.
      const seen = loaded.builtIn || prompt.input.outgoing ? (parsed ?? content) : content;
      const isItemized =
        Array.isArray(seen) &&
        (loaded.builtIn !== undefined || (seen.length > 1 && printed.get(message) === seen.length));
      if (isObject(seen) || isItemized) return [];
      const path = [...message.path, 'content'];
      const fix = isObject(parsed) ? changeTo(path, parsed, 'Write the result as an object') : wrap(path);
      const effect = loaded.builtIn ? "The built-in template wraps it, but Cohere's own do not" : describe(seen);
      return {
        path,
        message: `Cohere's models expect a result to be an object. ${effect}. Wrap it in one.`,
        fixes: [fix],
      };
    });
  },
};

function describe(seen: Json): string {
  return Array.isArray(seen) ? 'This list is printed as one result, so its items cannot be cited' : 'This one is not';
}

function wrap(path: Path): Fix {
  return {
    title: 'Wrap the result in an object',
    safe: false,
    edits(json) {
      const { start, end } = rangeOf(json, path);
      const key = Array.isArray(valueAt(json.value, path)) ? 'results' : 'result';
      return [
        { start, end: start, text: `{"${key}": ` },
        { start: end, end, text: '}' },
      ];
    },
  };
}

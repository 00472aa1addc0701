import { bareText } from '../../src/citations/resolve';
import { sourceGroups } from '../../src/citations/sources';
import { canonicalText } from '../../src/json/compare';
import { printJson } from '../../src/json/print';

export const PROTOCOLS = ['openai', 'mistral', 'cohere', 'anthropic'];

/** What was said, called and returned. Protocols differ in ids, in wrappers, and in where a plan or system text goes. */
export function meaningOf(chat) {
  const said = (message) => (message.calls.length > 0 ? bareText(chat, message, 'plan') : '') + bareText(chat, message);
  const textOf = (role) =>
    chat.messages
      .filter((one) => one.role === role)
      .map(said)
      .join('')
      .replace(/\s/g, '');
  const unwrap = ({ value }) =>
    value instanceof Map && value.size === 1 && value.has('content') ? value.get('content') : value;
  return {
    texts: ['system', 'user', 'assistant'].map(textOf),
    calls: chat.calls.map(({ name, arguments: args }) => [name, printJson(args)]),
    results: chat.calls.map(({ result }) => Boolean(result)),
    items: sourceGroups(chat).flat().map(unwrap).map(canonicalText),
    tools: chat.tools.map(({ name, description, parameters }) => [name, description, printJson(parameters)]),
  };
}

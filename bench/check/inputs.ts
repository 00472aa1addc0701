import { proseMaker } from '../prose';

const { English } = proseMaker(7);

/** No two are alike, so that nothing gains from a cache. */
function tool(i: number): object {
  const properties = {
    query: { type: 'string', description: English() },
    [`limit_${i}`]: { type: 'integer', minimum: 1 },
    unit: { type: 'string', enum: ['eur', 'usd'] },
  };
  const parameters = { type: 'object', properties, required: ['query'] };
  return { type: 'function', function: { name: `tool_${i}`, description: English(), parameters } };
}

function exchange(i: number, toolIndex?: number): object[] {
  const [question, answer] = [
    { role: 'user', content: English() },
    { role: 'assistant', content: English() + English() },
  ];
  if (toolIndex === undefined) return [question, answer];
  const [id, name] = [String(i).padStart(9, 'c'), `tool_${toolIndex}`];
  const args = JSON.stringify({ query: English(), [`limit_${toolIndex}`]: 3, unit: 'eur' });
  return [
    question,
    { role: 'assistant', tool_calls: [{ id, type: 'function', function: { name, arguments: args } }] },
    { role: 'tool', tool_call_id: id, name, content: English() },
    answer,
  ];
}

/** A synthetic fine-tuning record. One in a hundred has a system message where Mistral allows none. */
export function trainingRecord(i: number, toolCount: number): string {
  const stray = i % 100 === 99 ? [{ role: 'system', content: 'Be brief.' }] : [];
  const messages = [...exchange(i), ...stray, ...exchange(i, toolCount > 0 ? i : undefined)];
  const tools = toolCount > 0 ? Array.from({ length: toolCount }, (_, n) => tool(i + n)) : undefined;
  return JSON.stringify({ messages, tools });
}

/** A sound synthetic chat of about this many characters, or as many as its tools need. */
export function chatWithTools(toolCount: number, length: number): string {
  const tools = Array.from({ length: toolCount }, (_, i) => tool(i));
  const print = (messages: object[]): string =>
    JSON.stringify({ endpoint: 'mistral', temperature: 0, tools, messages }, null, 1);
  const each = print(exchange(0, 0)).length - print([]).length;
  const count = Math.max(1, Math.round((length - print([]).length) / each));
  const messages = Array.from({ length: count }, (_, i) => exchange(i, i % toolCount)).flat();
  return print(messages.slice(0, -1));
}

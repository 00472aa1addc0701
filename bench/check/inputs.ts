import { proseMaker } from '../prose';

const { English, Chinese, several } = proseMaker(7);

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

/** A synthetic fine-tuning record. */
export function trainingRecord(i: number, toolCount: number): string {
  const messages = [...exchange(i), ...strayIn(i), ...exchange(i, toolCount > 0 ? i : undefined)];
  const tools = toolCount > 0 ? Array.from({ length: toolCount }, (_, n) => tool(i + n)) : undefined;
  return JSON.stringify({ messages, tools });
}

/** Plain talk of other shapes, with the same planted fault. */
export const talkRecord = {
  Chinese: (i: number) => talk(i, 2, Chinese, 2),
  long: (i: number) => talk(i, 10, English, 5),
};

function talk(i: number, turns: number, sentence: () => string, answerLines: number): string {
  const turn = (): object[] => [
    { role: 'user', content: sentence() },
    { role: 'assistant', content: several(answerLines, sentence, '\n') },
  ];
  return JSON.stringify({ messages: [...turn(), ...strayIn(i), ...Array.from({ length: turns - 1 }, turn).flat()] });
}

/** One record in a hundred has a system message where Mistral allows none. */
function strayIn(i: number): object[] {
  return i % 100 === 99 ? [{ role: 'system', content: 'Be brief.' }] : [];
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

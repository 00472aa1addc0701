const WORDS = 'the invoice for March was paid late, so "café" orders ship on Monday\nplease check each total'.split(
  ' ',
);
const TOOL_COUNT = 20;

function sentence(seed: number, length: number): string {
  return Array.from({ length }, (_, i) => WORDS[(seed * 7 + i * 3) % WORDS.length]).join(' ');
}

function tool(i: number): object {
  const properties = {
    query: { type: 'string', description: sentence(i, 8) },
    limit: { type: 'integer', description: sentence(i + 1, 5), minimum: 1 },
    unit: { type: 'string', description: sentence(i + 2, 4), enum: ['eur', 'usd'] },
  };
  const parameters = { type: 'object', properties, required: ['query'] };
  return { type: 'function', function: { name: `tool_${i}`, description: sentence(i, 15), parameters } };
}

function exchange(i: number): object[] {
  const [id, name] = [String(i).padStart(9, 'c'), `tool_${i % TOOL_COUNT}`];
  const call = { id, type: 'function', function: { name, arguments: { query: sentence(i, 5), limit: i } } };
  return [
    { role: 'user', content: `Question ${i}: ${sentence(i, 30)}` },
    { role: 'assistant', content: '', tool_calls: [call] },
    { role: 'tool', tool_call_id: id, name, content: sentence(i + 1, 50) },
    { role: 'assistant', content: sentence(i + 2, 80) },
  ];
}

/** Synthetic arguments of `apply_chat_template` as JSON text: a question, a call, a result and an answer, repeated. */
export function longChat(messageCount: number): string {
  return JSON.stringify({
    messages: Array.from({ length: messageCount / 4 }, (_, i) => exchange(i)).flat(),
    tools: Array.from({ length: TOOL_COUNT }, (_, i) => tool(i)),
    documents: null,
    add_generation_prompt: true,
    bos_token: '<s>',
    eos_token: '</s>',
  });
}

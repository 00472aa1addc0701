// A small assistant that knows nothing of Chatfile, and a scripted model and judge for it. All of it is synthetic.
import { tool } from '../../support/chat';

const PROMPT = 'You answer for a bicycle shop.\nLook an order up before you say anything about it.\n';
export const BROKEN_PROMPT = 'You answer for a bicycle shop.\nBe quick.\n';

export const SHOP_APP = {
  'system.md': PROMPT,
  'tools.json': [tool('find_order', { id: { type: 'string' } })],
  'app.mjs': `import { readFileSync } from 'node:fs';
const ORDERS = { A17: { status: 'shipped', carrier: 'PostNL' }, B42: { status: 'waiting for stock' } };
const tools = JSON.parse(readFileSync('tools.json', 'utf8'));
for (const id of Object.keys(ORDERS)) {
  const messages = [
    { role: 'system', content: readFileSync('system.md', 'utf8') },
    { role: 'user', content: 'Where is order ' + id + '?' },
  ];
  while (messages.at(-1).role !== 'assistant') {
    const body = JSON.stringify({ model: 'scripted', messages, tools });
    const response = await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', { method: 'POST', body });
    const { message } = (await response.json()).choices[0];
    messages.push(message);
    for (const call of message.tool_calls ?? []) {
      const order = ORDERS[JSON.parse(call.function.arguments).id];
      messages.push({ role: 'tool', tool_call_id: call.id, content: JSON.stringify(order) });
    }
  }
}`,
};

/** Looks an order up only while the prompt says so. As the judge, it doubts the promise of a day. */
export function shopModel({ body: { messages, tools } }) {
  if (!tools) {
    const pass = !messages.at(-1).content.includes('tomorrow');
    return JSON.stringify({ reason: pass ? 'The order has been shipped.' : 'No day is named.', pass });
  }
  const { role, content } = messages.at(-1);
  if (role === 'tool') {
    return content.includes('PostNL')
      ? 'Your order is on its way with PostNL. It arrives tomorrow.'
      : 'It is waiting for stock.';
  }
  const id = /[A-Z]\d+/.exec(content)?.[0];
  if (!id) return messages[0].content === PROMPT ? 'Hello, how can I help?' : 'Hello!';
  return messages[0].content === PROMPT
    ? { calls: [{ name: 'find_order', arguments: { id } }] }
    : 'It should be there soon.';
}

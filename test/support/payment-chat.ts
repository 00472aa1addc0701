import { tool, user } from './chat';

export const paymentChat = {
  endpoint: 'llamacpp',
  model: 'small',
  messages: [user('Has T1001 been paid?')],
  tools: [tool('payment_status', { id: { type: 'string' } })],
  handlers: {
    payment_status: { mock: [{ when: { id: 'T1001' }, result: { status: 'Paid' } }, { result: { status: 'Unpaid' } }] },
  },
};

/** Cases that `paymentModel` passes. */
export function paymentCases(count: number) {
  return Array.from({ length: count }, (_, i) => `T${i + 2000}`).map((id) => ({
    name: id,
    user: `Has ${id} been paid?`,
    expect: { calls: [{ name: 'payment_status', arguments: { id } }], contains: ['Unpaid'] },
  }));
}

/** A synthetic model: it looks up the id in the question, then cites the status in the result. */
export function paymentModel({ body: { messages } }) {
  const last = JSON.stringify(messages.at(-1).content);
  if (messages.at(-1).role !== 'tool')
    return { calls: [{ name: 'payment_status', arguments: { id: /T\d+/.exec(last)[0] } }] };
  return { text: `It is <co>${/Unpaid|Paid/.exec(last)?.[0]}</co: 0:[0]>.` };
}

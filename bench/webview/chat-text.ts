import { assistant, call, calling, result, user } from '../../test/support/chat';

export const PROSE =
  'The order left the **warehouse** on time, and the carrier has confirmed `delivery` for this week. ';

/** A synthetic chat file: a question, a call, its result and a cited answer in Markdown, repeated. */
export function chatText(messageCount: number): string {
  const messages = Array.from({ length: messageCount / 4 }, (_, n) => [
    user(`Where is order ${n}? ${PROSE}`),
    calling(call(`c${n}`, 'order', { id: n })),
    result(`c${n}`, { id: n, total: 100 + n, note: PROSE }),
    assistant(`Order ${n} came to <co>${100 + n}</co: ${n}:[0]>.\n\n- ${PROSE}\n- ${PROSE}`),
  ]).flat();
  return JSON.stringify({ messages }, null, 2);
}

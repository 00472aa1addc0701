// What a request says, read as plainly as possible and with none of our code. Two requests that differ only in
// spelling, ids or settings give the same list.
export type Saying =
  | [role: 'system' | 'user' | 'assistant', text: string]
  | [kind: 'media' | 'cache mark']
  | [kind: 'document', title: string, text: string]
  /** A block of the API's own, such as the result of its web search. */
  | [kind: 'block', value: unknown]
  | [kind: 'failed', isError: boolean]
  | [kind: 'call', name: string, args: unknown]
  | [kind: 'result', value: unknown]
  /** Signed or encrypted reasoning, which must go back as it came. */
  | [kind: 'signature', data: string];

/** What Gemini takes in place of a signature. */
const STAND_IN = 'skip_thought_signature_validator';

export const list = (value) => (Array.isArray(value) ? value : []);

export function parsed(value) {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

/** Text, or a list of parts of which those without text are images or files. */
export function spoken(role, content): Saying[] {
  const parts = Array.isArray(content) ? content : [content ?? ''];
  return parts.flatMap((part) => {
    const text = typeof part === 'string' ? part : (part.text ?? part.refusal);
    if (text !== undefined) return [[role === 'developer' ? 'system' : role, text]];
    return /thinking|reference/.test(part.type) ? [] : [['media']];
  });
}

export const called = (name, args): Saying => ['call', name, parsed(args || '{}') ?? {}];

export function answered(content): Saying {
  const isText = Array.isArray(content) && content.some((part) => typeof part?.text === 'string');
  return ['result', parsed(isText ? content.map((part) => part.text ?? '').join('') : content)];
}

export function saidInMessages({ messages }): Saying[] {
  return messages.flatMap((message) => {
    if (message.role === 'tool') return [answered(message.content)];
    const calls = list(message.tool_calls);
    const signatures = [
      ...list(message.reasoning_details).map((detail) => detail.data ?? detail.signature),
      ...calls.map((call) => call.extra_content?.google?.thought_signature),
    ];
    return [
      ...signatures.flatMap((data) => (data && data !== STAND_IN ? [['signature', data]] : [])),
      ...spoken(message.role, message.content),
      ...list(message.images).map(() => ['media']),
      ...calls.map((call) => called(call.function.name, call.function.arguments)),
    ];
  });
}

/** Cohere takes each item of a result as a document. A plan counts as a signature, since clients may drop it too. */
export function saidToCohere({ messages }): Saying[] {
  return messages.flatMap((message) => {
    const items = list(message.content).flatMap(({ document }) => (document ? [parsed(document.data)] : []));
    const isText = items.every((item) => Object.keys(item).join() === 'content');
    const result = isText ? items.map(({ content }) => content).join('') : items.length > 1 ? items : items[0];
    if (items.length > 0) return [answered(result)];
    const plan = message.tool_plan ? [['signature', message.tool_plan]] : [];
    return [...plan, ...saidInMessages({ messages: [message] })];
  });
}

export function saidInResponses({ instructions, input }): Saying[] {
  const items = Array.isArray(input) ? input : [{ role: 'user', content: input }];
  return [
    ...spoken('system', instructions),
    ...items.flatMap((item) => {
      if (item.type === 'function_call') return [called(item.name, item.arguments)];
      if (item.type === 'function_call_output') return [answered(item.output)];
      if (item.encrypted_content) return [['signature', item.encrypted_content]];
      return item.content && item.role ? spoken(item.role, item.content) : [];
    }),
  ];
}

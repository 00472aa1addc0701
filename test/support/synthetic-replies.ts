/** A reply made up for a test. Each protocol sends the parts that it has a place for. */
export interface SyntheticReply {
  /** A list gives the stream's exact fragments. */
  text?: string | string[];
  reasoning?: string;
  /** Cohere's. */
  plan?: string;
  /** Arguments that are a string are sent as they are. An id of `''` is sent empty. */
  calls?: { name: string; arguments?: unknown; id?: string }[];
  /** In the API's own form. `id` is Cohere's source id, Mistral's key, or Anthropic's document index. */
  citations?: { text: string; id: string | number }[];
  finish?: 'length';
  /** Answers with one JSON body, though a stream was asked for. */
  whole?: boolean;
}

const USAGE = { input: 20, output: 10 };

const data = (payload) => `data: ${JSON.stringify(payload)}\n\n`;
const named = (payload) => `event: ${payload.type}\n${data(payload)}`;
const fragments = (text = '') => (Array.isArray(text) ? text : (text.match(/[^]{1,6}/gu) ?? []));

/** The body, as a list of events or as one JSON text. */
export function writeReply(route: string, reply: SyntheticReply, request, index: number): string[] {
  const calls = (reply.calls ?? []).map(({ name, arguments: args = {}, id }, i) => ({
    id: id ?? `c${String(index).padStart(6, '0')}${String(i).padStart(2, '0')}`,
    type: 'function',
    function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
  }));
  const pieces = fragments(reply.text);
  const full = { citations: [], ...reply, calls, pieces, text: pieces.join(''), model: request?.model ?? 'scripted' };
  const protocol = PROTOCOLS.find(([ending]) => route.endsWith(ending))?.[1] ?? openai;
  const { events, whole } = protocol(full);
  return reply.whole || !request?.stream ? [JSON.stringify(whole())] : events();
}

/** The text in stretches, of which the cited ones have an id. */
function stretches({ text, citations }) {
  const parts = [];
  let at = 0;
  for (const { text: quote, id } of citations) {
    const start = text.indexOf(quote, at);
    parts.push({ text: text.slice(at, start) }, { text: quote, id });
    at = start + quote.length;
  }
  return [...parts, { text: text.slice(at) }].filter((part) => part.text !== '');
}

function openai(reply) {
  const { model, text, pieces, reasoning, calls, citations } = reply;
  const finish_reason = reply.finish ?? (calls.length > 0 ? 'tool_calls' : 'stop');
  const usage = { prompt_tokens: USAGE.input, completion_tokens: USAGE.output };
  const chunks =
    citations.length > 0 &&
    stretches(reply).flatMap(({ text, id }) => [
      { type: 'text', text },
      ...(id === undefined ? [] : [{ type: 'reference', reference_ids: [id] }]),
    ]);
  const delta = (delta, finish_reason = null) => data({ model, choices: [{ index: 0, delta, finish_reason }] });
  const message = {
    role: 'assistant',
    content: chunks || text || null,
    reasoning_content: reasoning,
    tool_calls: calls,
  };
  return {
    whole: () => ({ model, choices: [{ index: 0, message, finish_reason }], usage }),
    events: () => [
      delta({ role: 'assistant' }),
      ...fragments(reasoning).map((piece) => delta({ reasoning_content: piece })),
      ...(chunks ? chunks.map((chunk) => [chunk]) : pieces).map((content) => delta({ content })),
      ...calls.flatMap((call, index) => [
        delta({ tool_calls: [{ index, ...call, function: { name: call.function.name, arguments: '' } }] }),
        ...fragments(call.function.arguments).map((piece) =>
          delta({ tool_calls: [{ index, function: { arguments: piece } }] }),
        ),
      ]),
      delta({}, finish_reason),
      data({ model, choices: [], usage }),
      'data: [DONE]\n\n',
    ],
  };
}

function cohere(reply) {
  const { text, pieces, reasoning, plan, calls } = reply;
  const finish_reason = reply.finish ? 'MAX_TOKENS' : calls.length > 0 ? 'TOOL_CALL' : 'COMPLETE';
  const usage = { tokens: { input_tokens: USAGE.input, output_tokens: USAGE.output } };
  const index = reasoning ? 1 : 0;
  let offset = 0;
  const citations = stretches(reply).flatMap(({ text, id }) => {
    const start = offset;
    offset += [...text].length;
    const sources = [{ type: 'document', id }];
    return id === undefined ? [] : { start, end: offset, text, sources, type: 'TEXT_CONTENT', content_index: index };
  });
  const content = [
    ...(reasoning ? [{ type: 'thinking', thinking: reasoning }] : []),
    ...(text ? [{ type: 'text', text }] : []),
  ];
  const event = (type, index, message) => named({ type, index, delta: { message } });
  return {
    whole: () => ({
      finish_reason,
      message: { role: 'assistant', content, tool_plan: plan, tool_calls: calls, citations },
      usage,
    }),
    events: () => [
      event('message-start', undefined, {
        role: 'assistant',
        content: [],
        tool_plan: '',
        tool_calls: [],
        citations: [],
      }),
      ...fragments(reasoning).map((thinking) => event('content-delta', 0, { content: { thinking } })),
      ...fragments(plan).map((tool_plan) => event('tool-plan-delta', undefined, { tool_plan })),
      ...pieces.map((text) => event('content-delta', index, { content: { text } })),
      ...citations.map((citation, i) => event('citation-start', i, { citations: citation })),
      ...calls.flatMap((call, i) => [
        event('tool-call-start', i, { tool_calls: { ...call, function: { name: call.function.name, arguments: '' } } }),
        ...fragments(call.function.arguments).map((piece) =>
          event('tool-call-delta', i, { tool_calls: { function: { arguments: piece } } }),
        ),
      ]),
      named({ type: 'message-end', delta: { finish_reason, usage } }),
      'data: [DONE]\n\n',
    ],
  };
}

function anthropic(reply) {
  const { model, pieces, reasoning, calls, citations } = reply;
  const stop_reason = reply.finish ? 'max_tokens' : calls.length > 0 ? 'tool_use' : 'end_turn';
  const usage = { input_tokens: USAGE.input, output_tokens: USAGE.output };
  const signature = 'scripted-signature';
  const thoughts = reasoning ? [reasoning] : [];
  const texts = stretches(reply).map(({ text, id }) => {
    return { type: 'text', text, citations: id === undefined ? [] : [{ type: 'char_location', document_index: id }] };
  });
  const use = ({ id, function: { name } }, input) => ({ type: 'tool_use', id, name, input });
  const blocks = () => [
    ...thoughts.map((thought) => [
      { type: 'thinking', thinking: '', signature: '' },
      [
        ...fragments(thought).map((thinking) => ({ type: 'thinking_delta', thinking })),
        { type: 'signature_delta', signature },
      ],
    ]),
    ...texts.map((block) => [
      { type: 'text', text: '' },
      [
        ...block.citations.map((citation) => ({ type: 'citations_delta', citation })),
        ...(citations.length > 0 ? fragments(block.text) : pieces).map((text) => ({ type: 'text_delta', text })),
      ],
    ]),
    ...calls.map((call) => [
      use(call, {}),
      fragments(call.function.arguments).map((partial_json) => ({ type: 'input_json_delta', partial_json })),
    ]),
  ];
  const content = () => [
    ...thoughts.map((thinking) => ({ type: 'thinking', thinking, signature })),
    ...texts,
    ...calls.map((call) => use(call, JSON.parse(call.function.arguments))),
  ];
  return {
    whole: () => ({ type: 'message', model, content: content(), stop_reason, usage }),
    events: () => [
      named({ type: 'message_start', message: { model, content: [], usage: { ...usage, output_tokens: 1 } } }),
      ...blocks().flatMap(([content_block, deltas], index) => [
        named({ type: 'content_block_start', index, content_block }),
        ...deltas.map((delta) => named({ type: 'content_block_delta', index, delta })),
        named({ type: 'content_block_stop', index }),
      ]),
      named({ type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: USAGE.output } }),
      named({ type: 'message_stop' }),
    ],
  };
}

function responses({ model, text, pieces, reasoning, calls, finish }) {
  const status = finish ? 'incomplete' : 'completed';
  const thought = { type: 'reasoning', id: 'rs_1', summary: [{ type: 'summary_text', text: reasoning }] };
  const message = {
    type: 'message',
    id: 'msg_1',
    role: 'assistant',
    content: [{ type: 'output_text', text, annotations: [] }],
  };
  // Each has the whole item, the keys that are still empty when it opens, and the type and texts of its fragments.
  const items = [
    reasoning && [
      { ...thought, encrypted_content: 'sealed' },
      { summary: [] },
      'reasoning_summary_text',
      fragments(reasoning),
    ],
    text && [message, { content: [] }, 'output_text', pieces],
    ...calls.map(({ id, function: called }) => [
      { type: 'function_call', id: `fc_${id}`, call_id: id, status: 'completed', ...called },
      { arguments: '' },
      'function_call_arguments',
      fragments(called.arguments),
    ]),
  ].filter(Boolean);
  const opening = { object: 'response', id: 'resp_1', created_at: 0, model, status: 'in_progress', output: [] };
  const whole = () => ({
    ...opening,
    status,
    output: items.map(([item]) => item),
    incomplete_details: finish ? { reason: 'max_output_tokens' } : null,
    usage: { input_tokens: USAGE.input, output_tokens: USAGE.output },
  });
  const event = (type, keys) => named({ type: `response.${type}`, ...keys });
  return {
    whole,
    events: () => [
      event('created', { response: opening }),
      ...items.flatMap(([item, empty, kind, deltas], output_index) => [
        event('output_item.added', { output_index, item: { ...item, ...empty } }),
        ...deltas.map((delta) => event(`${kind}.delta`, { output_index, item_id: item.id, delta })),
        event('output_item.done', { output_index, item }),
      ]),
      event(status, { response: whole() }),
    ],
  };
}

function ollama({ model, text, pieces, reasoning, calls, finish = 'stop' }) {
  const end = { model, done: true, done_reason: finish, prompt_eval_count: USAGE.input, eval_count: USAGE.output };
  const tool_calls = calls.map(({ id, function: { name, arguments: args } }) => ({
    id,
    function: { name, arguments: JSON.parse(args || '{}') },
  }));
  const line = (keys, rest = { model, done: false }) =>
    `${JSON.stringify({ created_at: '2026-01-02T03:04:05Z', ...rest, message: { role: 'assistant', content: '', ...keys } })}\n`;
  return {
    whole: () => ({ ...end, message: { role: 'assistant', content: text, thinking: reasoning, tool_calls } }),
    events: () => [
      ...fragments(reasoning).map((thinking) => line({ thinking })),
      ...pieces.map((content) => line({ content })),
      ...tool_calls.map((call) => line({ tool_calls: [call] })),
      line({}, end),
    ],
  };
}

function completions({ model, text, pieces, finish = 'stop' }) {
  const usage = { prompt_tokens: USAGE.input, completion_tokens: USAGE.output };
  const choice = (text, finish_reason) => ({ model, choices: [{ index: 0, text, finish_reason }] });
  return {
    whole: () => ({ ...choice(text, finish), usage }),
    events: () => [
      ...pieces.map((piece) => data(choice(piece, null))),
      data({ ...choice('', finish), usage }),
      'data: [DONE]\n\n',
    ],
  };
}

const PROTOCOLS = [
  ['/chat/completions', openai],
  ['/completions', completions],
  ['/api/chat', ollama],
  ['/chat', cohere],
  ['/messages', anthropic],
  ['/responses', responses],
];

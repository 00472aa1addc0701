// Synthetic texts that are sound, for the fuzzer to damage.
import { assistant, call, calling, result, tool, user } from '../support/chat';
import { converseReply, converseStream, geminiEvent, geminiReply, toolUseBlock } from '../support/cloud-replies';
import { writeReply } from '../support/synthetic-replies';

export const CHAT = {
  endpoint: 'mistral',
  model: 'small',
  messages: [
    { role: 'system', content: 'Be brief.' },
    user([{ type: 'text', text: 'Has T1 been paid? 😀' }]),
    calling(call('abcdefghi', 'status', { id: 'T1' })),
    result('abcdefghi', [{ status: 'Paid', amount: 1.5 }]),
    assistant('It is <co>Paid</co: 1:[0]>.', { meta: { model: 'small', cited: {} } }),
    user('And T2?'),
  ],
  tools: [tool('status', { id: { type: 'string', enum: ['T1', 'T2'] }, more: { anyOf: [{ $ref: '#' }] } }, ['id'])],
  tool_choice: { type: 'function', function: { name: 'status' } },
  documents: [{ id: 'a', data: { title: 'Terms', text: 'Pay in 30 days.' } }, 'A string.'],
  response_format: { type: 'json_schema', json_schema: { name: 'a', schema: { type: 'object' } } },
  stop: ['\n'],
  handlers: { status: { mock: [{ when: { id: 'T1' }, result: 'Paid' }] } },
  rules: { 'unknown-key': 'off' },
  cases: [{ name: 'one', user: 'Well?', expect: { calls: [{ name: 'status', arguments: {} }], contains: ['Paid'] } }],
  variants: [{ name: 'other', endpoint: 'cohere' }],
};

const BODY = JSON.stringify({ model: 'small', messages: [user('Hi 月')] });

export const JSON_TEXTS = [BODY, '\uFEFF// a\n{"a": [1.0, -0, 1e3, "\\u00e9\\n", true,], /* b */ "2": {}, "1": null}'];

export const RECORDS = [`${BODY}\r\n\n// a\n${BODY}\n`, `${JSON.stringify(JSON.parse(BODY), null, 2)}\n[1]`];

export const TAGGED = [
  'A <co>b <co>月</co: 0:[1,2],1:[0]></co: 2:[0]> `<co>` c\n```\n</co: 0:[0]>\n```\n<co: 1>d</co: 1>',
  'A:\n\n    - `b` <co>c</co: 0:[0]>\n\nd\n\n    <co>e\n\t```\n> 1. f\n>\n>        ~~~\n',
];

export const FIGURES = [
  'INV-17 of $1,250.50 (-5%) was due 29/09/2023 at 2:30 PM, or on Oct 3rd; call (555) 123-4567 for two to 10 kg.',
  '２０２３年9月29日下午三点，1万-2万元，百分之三十，比分3:1，十万火急',
];

export const DOCUMENTS = [
  '---\ntitle: A\n---\n# B #\nc. 月。\n\nD\n===\n```\n# e\n```\n## F\n- g\n',
  '<title>A</title><nav>b</nav><h1>C <b>d</b></h1><p>e &amp; 月<br>f<pre> g\n h</pre><table><tr><td>1<td>2</table>',
  '{"a": [{"b": 1.50, "c": ["月"]}, "d"], "e": {}}',
];

export const RAW_OUTPUTS = [
  '<|START_THINKING|>a<|END_THINKING|><|START_ACTION|>[{"tool_call_id": "0", "tool_name": "f", "parameters": {}}]<|END_ACTION|>',
  '[THINK]a[/THINK]b[TOOL_CALLS]f[CALL_ID]abc123XYZ[ARGS]{"a": "\\""}[TOOL_CALLS][{"name": "g", "arguments": {}}]</s>',
  '<think>\na\n</think>\nb <tool_call>\n{"name": "f", "arguments": {"a": [1]}}\n</tool_call>',
];

export const TABLES = [
  'Title\n\nid,name,sum\n1,"a, ""b""\nc",1.50\r\n2,月,\n',
  'sep=;\na;b\n1,5;x\n',
  'a\tb\n1\t2',
  ...RECORDS,
];

export const CODE = [
  `# a\nname = 'x'\nmessages = [{"role": "user", "content": f"Hi {name}" '\\n' + r"""a\\b"""}]\nmessages.append(dict(role='assistant', content=None))\nclient.chat(model="m", messages=messages, **{"seed": 1_0})`,
  "const tools = [{ type: 'function', function: { name: `f`, parameters: {}, }, }]; /* a */\nawait chat({ messages: [{ role: 'user', content: '\\u{1F600}' }], tools, ...rest });",
];

export const CURL = [
  `curl https://example.invalid/v1/chat/completions \\\n  -H "Authorization: Bearer $KEY" -d '${BODY}'`,
  `curl -X POST example.invalid --data-raw $'${BODY}' --json "${BODY.replaceAll('"', '\\"')}"`,
  `curl example.invalid -d @- <<'END'\n${BODY}\nEND`,
];

const REPLY = { text: 'It is Paid 😀.', reasoning: 'Hm.', plan: 'Look.', citations: [{ text: 'Paid', id: 0 }] };
const ROUTES = {
  openai: '/chat/completions',
  mistral: '/chat/completions',
  cohere: '/chat',
  anthropic: '/messages',
  'openai-responses': '/responses',
  ollama: '/api/chat',
};

/** For each endpoint, a stream, a stream with a call, and a whole body. */
export const REPLIES = Object.entries(ROUTES).map(([endpoint, route]) => ({
  endpoint,
  bodies: [REPLY, { calls: [{ name: 'status', arguments: { id: 'T1' } }] }, { ...REPLY, whole: true }].map((reply) =>
    writeReply(route, reply, { stream: true }, 0).join(''),
  ),
}));

const GROUNDED = geminiEvent(
  [{ text: 'Paid 😀', thoughtSignature: 's' }, { functionCall: { name: 'status', args: { id: 'T1' } } }],
  {
    finishReason: 'STOP',
    groundingMetadata: {
      groundingChunks: [{ web: { uri: 'https://example.com/' } }],
      groundingSupports: [{ segment: { endIndex: 4, text: 'Paid' }, groundingChunkIndices: [0] }],
    },
  },
);
const CONVERSED = converseReply([
  { reasoningContent: { reasoningText: { text: 'Hm.', signature: 's' } } },
  {
    citationsContent: {
      content: [{ text: 'Paid' }],
      citations: [{ location: { documentChar: { documentIndex: 0 } } }],
    },
  },
  { toolUse: { toolUseId: 'a', name: 'status', input: { id: 'T1' } } },
]);
REPLIES.push(
  {
    endpoint: 'gemini-native',
    bodies: [`data: ${JSON.stringify(geminiReply({ text: 'Paid' }))}\n\n`, JSON.stringify(GROUNDED)],
  },
  {
    endpoint: 'bedrock',
    bodies: [converseStream([toolUseBlock('a', 'status', '{}')]).toString('latin1'), JSON.stringify(CONVERSED)],
  },
);

const RECORDING = {
  version: 1,
  tests: {
    default: {
      recorded: '2026-01-02T03:04:05.000',
      endpoint: 'openai',
      type: 'openai',
      model: 'small',
      time_ms: 5,
      exchanges: [{ hash: '0', request: JSON.parse(BODY), response: ['data: [DONE]\n\n'] }],
      results: [{ call: 0, name: 'status', result: '"Paid"' }],
    },
  },
};

export const RECORDINGS = [
  RECORDING,
  {
    version: 2,
    tests: {
      default: {
        ...RECORDING.tests.default,
        turns: [{ user: 'Hi', calls: [{ name: 'status', arguments: {}, result: { $json: '[1]' } }], answer: 'Paid' }],
        results: [{ call: 0, name: 'status', result: '@00000000000001' }],
        exchanges: [
          {
            hash: '0',
            request: { messages: { $list: [['@00000000000001']] } },
            response: [{ each: ['data: ', '\n\n'], fill: [{ text: 'abc', lengths: '1*3' }] }],
          },
        ],
      },
    },
    shared: { '@00000000000001': { $text: ['a', { $quoted: 'b' }] } },
  },
];

// What `features.bench.ts` times.
import { docxOf, row, run } from '../../test/documents/docx-file';
import { pdfOf } from '../../test/documents/pdf-file';
import { assistant, user } from '../../test/support/chat';
import { capturedFiles, chatOfTurns, English, question, several, sharingFiles, suiteOf } from './shop';
import { APP, lines, requestLines, system, times, toolsOf, traffic, turn, uncitedChat } from './shop';

type Files = Record<string, unknown>;

export interface Feature {
  /** `count` of these make the large input. */
  unit: string;
  count: number;
  files: (count: number) => Files | Promise<Files>;
  /** Run one after another in the same folder. URL stands for the model server's address. */
  commands: (string | { line: string; before?: (count: number) => Files; status?: number })[];
}

const completion = (message: object) => ({ object: 'chat.completion', choices: [{ message, finish_reason: 'stop' }] });

function har(count: number) {
  const entries = traffic(count).map(({ request, reply }, i) => ({
    startedDateTime: new Date(1.8e12 + i * 1000).toISOString(),
    request: {
      method: 'POST',
      url: 'https://shop.example/v1/chat/completions',
      postData: { text: JSON.stringify(request) },
    },
    response: { status: 200, content: { text: JSON.stringify(completion(reply)) } },
  }));
  return { log: { entries } };
}

function spans(count: number) {
  const all = traffic(count).map(({ request, reply }, i) => ({
    traceId: `trace-${i >> 1}`,
    startTimeUnixNano: `${1.8e12 + i}000000`,
    attributes: Object.entries({
      'openinference.span.kind': 'LLM',
      'input.value': JSON.stringify(request),
      'output.value': JSON.stringify(completion(reply)),
    }).map(([key, stringValue]) => ({ key, value: { stringValue } })),
  }));
  return { resourceSpans: [{ scopeSpans: [{ spans: all }] }] };
}

/** One long request in each provider's own form. */
function nativeRequests(count: number): Files {
  const turns = (make: (id: string, input: object) => object[]) =>
    times(count, (i) => make(`call_${i}`, { id: `A${i}` })).flat();
  const [name, schema] = ['order', { type: 'object', properties: { id: { type: 'string' } } }];
  return {
    'anthropic.json': {
      model: 'claude-sonnet-4-5',
      max_tokens: 100,
      tools: [{ name, input_schema: schema }],
      messages: turns((id, input) => [
        user(English()),
        assistant([{ type: 'tool_use', id, name, input }]),
        user([{ type: 'tool_result', tool_use_id: id, content: English() }]),
      ]),
    },
    'responses.json': {
      model: 'gpt-5',
      tools: [{ type: 'function', name, parameters: schema }],
      input: turns((call_id, input) => [
        user(English()),
        { type: 'function_call', call_id, name, arguments: JSON.stringify(input) },
        { type: 'function_call_output', call_id, output: English() },
      ]),
    },
    'gemini.json': {
      tools: [{ functionDeclarations: [{ name, parameters: schema }] }],
      contents: turns((_, args) => [
        { role: 'user', parts: [{ text: English() }] },
        { role: 'model', parts: [{ functionCall: { name, args } }] },
        { role: 'user', parts: [{ functionResponse: { name, response: { text: English() } } }] },
      ]),
    },
    'bedrock.json': {
      modelId: 'amazon.nova-pro-v1:0',
      toolConfig: { tools: [{ toolSpec: { name, inputSchema: { json: schema } } }] },
      messages: turns((toolUseId, input) => [
        user([{ text: English() }]),
        assistant([{ toolUse: { toolUseId, name, input } }]),
        user([{ toolResult: { toolUseId, content: [{ text: English() }] } }]),
        assistant([{ text: English() }]),
      ]),
    },
  };
}

/** Each turn pastes its own passages, and its answer cites them with marks. */
function markedChat(count: number) {
  const messages = times(count, () => {
    const passages = times(3, English);
    return [
      user(`Sources:\n${passages.map((text, i) => `[${i + 1}] ${text}`).join('\n')}\n\nQuestion: What happened?`),
      assistant(`${passages[1]!.slice(0, -2)} [2]. ${English()}`),
    ];
  });
  return { messages: messages.flat() };
}

/** Pages of prose, each with a small table. */
async function documentFiles(count: number): Promise<Files> {
  const pages = times(count, (i) => ({
    title: `Part ${i}`,
    prose: times(20, English),
    rows: times(6, (n) => [`Plan ${n}`, `${i + n}`, `${i * n}`]),
  }));
  const html = pages.map(({ title, prose, rows }, i) => {
    const table = rows.map((cells) => `<tr><td>${cells.join('<td>')}`).join('');
    return `<style>.c${i} { color: red }</style><h2 class="c${i}">${title}</h2><p>${prose.join('<p>')}<table>${table}</table>`;
  });
  const word = pages.map(({ title, prose, rows }) => {
    const paragraphs = [title, ...prose].map((text) => `<w:p>${run(text)}</w:p>`);
    return `${paragraphs.join('')}<w:tbl>${rows.map((cells) => row(...cells)).join('')}</w:tbl>`;
  });
  const pdf = pages.map(({ title, prose, rows }) => [
    title,
    ...prose,
    ...rows.flatMap((cells, n) => cells.map((text, column) => ({ x: 40 + 120 * column, y: 400 - 14 * n, text }))),
  ]);
  return { 'a.html': html.join('\n'), 'a.docx': await docxOf(word.join('')), 'a.pdf': pdfOf(pdf) };
}

const variants = [
  { name: 'cold', temperature: 0 },
  { name: 'warm', temperature: 1 },
];
const casesFile = (count: number, more = {}): Files => ({
  'a.chat.json': suiteOf(count, { cases: times(count, question), variants, ...more }),
});

export const FEATURES: Record<string, Feature> = {
  capture: {
    unit: 'conversations',
    count: 60,
    files: (count) => ({ 'app.mjs': APP, 'requests.jsonl': requestLines(count) }),
    commands: [
      'capture --endpoint llamacpp --base-url URL --out chats -- node app.mjs',
      'serve chats -- node app.mjs',
      {
        // After a change of prompt, no request matches, and each is told its nearest.
        line: 'serve chats --vary uuid -- node app.mjs',
        before: (count) => ({ 'requests.jsonl': requestLines(count).replaceAll(system.content, 'Be kind.') }),
        status: 1,
      },
    ],
  },
  'extract-base': { unit: 'chats', count: 100, files: capturedFiles, commands: ['extract-base chats'] },
  imports: {
    unit: 'conversations',
    count: 150,
    files: (count) => ({
      'log.jsonl': lines(traffic(count).map(({ request, reply }) => ({ request, response: completion(reply) }))),
      'site.har': har(count),
      'spans.json': spans(count),
    }),
    commands: ['convert log.jsonl --out log', 'convert site.har --out site', 'convert spans.json --out spans'],
  },
  sharing: {
    unit: 'chats on one base',
    count: 80,
    files: sharingFiles,
    commands: ['check chats', 'test chats --record --base-url URL', 'test chats'],
  },
  $file: {
    unit: 'documents in files of their own',
    count: 500,
    files: (count) => ({
      'a.chat.json': { documents: times(count, (i) => ({ $file: `pages/${i}.md` })), messages: [user('Well?')] },
      ...Object.fromEntries(times(count, (i) => [`pages/${i}.md`, several(10, English, '')])),
    }),
    commands: ['check a.chat.json'],
  },
  tools: {
    unit: 'tools, each changed, added or removed',
    count: 200,
    files: (count) => ({
      'a.chat.json': { tools: toolsOf(count), messages: [] },
      'app.mjs': `export const TOOLS = ${JSON.stringify(toolsOf(1.5 * count).slice(count / 2))};`,
    }),
    commands: ['tools a.chat.json --trust --from app.mjs#TOOLS --write'],
  },
  turns: {
    // Each request repeats the turns before it, so ten times the turns would be a hundred times the bytes.
    unit: 'cases of 10 turns',
    count: 8,
    files: (count) => ({
      'a.chat.json': suiteOf(10, { cases: times(count, (i) => ({ name: `case ${i}`, turns: times(10, question) })) }),
    }),
    commands: ['test a.chat.json --record --base-url URL', 'test a.chat.json'],
  },
  'save-test': {
    // A case takes at most 100 turns.
    unit: 'turns',
    count: 100,
    files: (count) => ({ 'a.chat.json': chatOfTurns(count) }),
    commands: ['save-test a.chat.json --force'],
  },
  'save-test of one turn': {
    unit: 'calls',
    count: 50,
    files(count) {
      const steps = times(count, (i) => turn(i).slice(1, 3)).flat();
      return {
        'a.chat.json': { ...chatOfTurns(0), messages: [user('Where are they?'), ...steps, assistant('Here.')] },
      };
    },
    commands: ['save-test a.chat.json'],
  },
  recordings: {
    unit: 'cases in 2 variants',
    count: 50,
    files: casesFile,
    commands: [
      'test a.chat.json --record --base-url URL',
      'compare a.chat.json',
      {
        line: 'test a.chat.json --record --base-url URL --markdown changes.md',
        before: (count) => casesFile(count, { messages: [{ role: 'system', content: 'Sign off.' }] }),
      },
    ],
  },
  claims: {
    unit: 'sentences and documents',
    count: 150,
    files: (count) => ({ 'a.chat.json': uncitedChat(count) }),
    commands: ['citations a.chat.json --claims', 'citations a.chat.json --add'],
  },
  marks: {
    unit: 'turns with pasted passages',
    count: 100,
    files: (count) => ({ 'a.chat.json': markedChat(count) }),
    commands: ['citations a.chat.json --claims'],
  },
  results: {
    unit: 'turns with a result',
    count: 100,
    files: (count) => ({ 'a.chat.json': { messages: times(count, turn).flat() } }),
    commands: ['citations a.chat.json --add'],
  },
  requests: {
    unit: 'turns',
    count: 500,
    files: nativeRequests,
    commands: ['anthropic', 'responses', 'gemini', 'bedrock'].map((name) => `check ${name}.json`),
  },
  documents: {
    unit: 'pages',
    count: 80,
    files: documentFiles,
    commands: ['documents a.html', 'documents a.docx', 'documents a.pdf'],
  },
};

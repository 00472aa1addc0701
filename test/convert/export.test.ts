import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { describe, expect, it } from 'vitest';
import { assistant, call, calling, result, tool, user } from '../support/chat';
import { AWKWARD, exported, imported } from './support';

const CHAT = {
  endpoint: 'mistral',
  messages: [
    user(AWKWARD),
    calling(call('abcdefghi', 'f', { a: 1 })),
    result('abcdefghi', { paid: true }),
    assistant('<co>Paid</co: 0:[0]>(yes).', { weight: 0 }),
  ],
  tools: [tool('f', { a: { type: 'number' } })],
  handlers: { f: { mock: [{ result: 1 }] } },
};

function nodesOf(markdown) {
  const flatten = (node) => [node, ...(node.children ?? []).flatMap(flatten)];
  return flatten(fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }));
}

describe('export', () => {
  it.each(['openai', 'mistral', 'cohere', 'anthropic', 'curl', 'transformers', 'jsonl'])(
    '%s reads back, and names its losses',
    async (format) => {
      const { text, notes } = await exported(CHAT, format);
      const { messages, calls, tools } = (await imported(text)).chat;
      expect(messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool', 'assistant']);
      expect(messages[0].passages[0].text).toBe(AWKWARD);
      expect([calls[0].name, calls[0].arguments.get('a'), calls[0].result.index, tools[0].name]).toEqual([
        'f',
        1,
        2,
        'f',
      ]);
      expect(notes).toContain('"handlers" was left out');
      expect(text.includes('</co:') || notes.includes('Citations were left out')).toBe(true);
    },
  );

  it.each(['chat', 'openai', 'anthropic', 'curl', 'python', 'transformers'])(
    '%s keeps numbers and key order',
    async (format) => {
      const schema = '{"2": 1.0, "1": 12345678901234567890}';
      const { text } = await exported(
        `{"messages": [], "tools": [{"function": {"name": "f", "parameters": ${schema}}}]}`,
        format,
      );
      expect(text).toContain(schema);
    },
  );

  it.each(['openai', 'cohere', 'anthropic'])(
    'the program for %s reads back as the chat before its answer',
    async (endpoint) => {
      const { chat } = await imported((await exported(CHAT, 'python', { endpoint })).text);
      expect(chat.messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool']);
      expect([chat.messages[0].passages[0].text, chat.tools[0].name]).toEqual([AWKWARD, 'f']);
    },
  );

  it.each([
    ['openai', ['mood']],
    ['anthropic', ['name', 'mood']],
    ['markdown', ['name', 'mood']],
  ])('%s names the keys of a message that it drops: %j', async (format, keys) => {
    const { notes } = await exported({ messages: [{ ...user('Hi'), name: 'ann', mood: 'glad' }] }, format);
    expect(notes.split('\n')).toEqual(keys.map((key) => `A message's "${key}" was left out.`));
  });

  it("gives transformers a model's revision and its named template", async () => {
    const { text } = await exported({ template: 'hf:org/model@v2#rag', messages: [user('Hi')] }, 'transformers');
    expect(text).toMatch(/from_pretrained\("org\/model", revision="v2"\)[^]*chat_template="rag",/);
  });

  it('reads back a curl command, whatever its text says to a shell', async () => {
    const bits = [
      ' ',
      "'",
      '"',
      ' ^',
      '^"',
      '`',
      '\\',
      '\n',
      '$a',
      '${a}',
      '$(a)',
      '<<EOF',
      '@-',
      ' -d ',
      '{',
      '#',
      '*',
    ];
    const words = fc.array(fc.constantFrom(...bits), { minLength: 1 }).map((parts) => `a${parts.join('')}`);
    await fc.assert(
      fc.asyncProperty(words, words, async (one, two) => {
        const messages = [user(one), assistant(two), user('.'.repeat(120))];
        const { value } = await imported((await exported({ endpoint: 'openai', messages }, 'curl')).text);
        expect(value.messages).toEqual(messages);
      }),
      { seed: 3, numRuns: 300 },
    );
  });

  it('writes a fine-tuning line', async () => {
    const { text } = await exported(CHAT, 'jsonl');
    expect(text.trimEnd()).not.toContain('\n');
    const { messages, ...rest } = JSON.parse(text);
    expect(rest).toEqual({ tools: CHAT.tools });
    expect(messages.slice(1)).toEqual([
      calling(call('abcdefghi', 'f', '{"a":1}')),
      { ...result('abcdefghi', '{"paid": true}'), name: 'f' },
      assistant('Paid(yes).', { weight: 0 }),
    ]);
  });

  it.each([
    ['my-gateway', {}, 'CHATFILE_KEY_MY_GATEWAY'],
    ['OpenAI', {}, 'CHATFILE_KEY_OPENAI'],
    ['网关', {}, 'CHATFILE_KEY_7F515173'],
    ['own', { headers: { Authorization: 'Bearer abc' } }, 'HEADER_AUTHORIZATION'],
  ])('gives the endpoint %s, which names no variable, one of its own', async (endpoint, more, variable) => {
    const definitions = new Map([[endpoint, { type: 'openai', baseUrl: 'https://a.invalid/v1', ...more }]]);
    const { text } = await exported(CHAT, 'curl', { endpoint, definitions });
    expect(text.match(/authorization: .*"/g)).toEqual([`authorization: Bearer $${variable}"`]);
  });

  it.each(['curl', 'python'])('%s has keys only as names', async (format) => {
    const own = {
      type: 'vllm',
      baseUrl: 'https://a.invalid/v1?key=s3cret',
      apiKeyEnv: 'MY_KEY',
      headers: { 'X-Token': 't0ps3cret' },
    };
    const { text } = await exported({ ...CHAT, api_key: 's3cret' }, format, {
      endpoint: 'own',
      definitions: new Map([['own', own]]),
    });
    expect(text).toMatch(/HEADER_X_TOKEN[^]*MY_KEY/);
    expect(text).not.toContain('s3cret');
  });

  it('reads no table outside the folder unasked', async () => {
    const { message } = await exported({ ...CHAT, handlers: { f: { table: '../x.csv' } } }, 'python', {
      folder: import.meta.dirname,
    });
    expect(message).toMatch(/not approved/);
  });

  it('makes footnotes of citations', async () => {
    const { text } = await exported(CHAT, 'markdown');
    expect(text).toContain('Paid[^1]\\(yes).\n\n[^1]: **f**: paid: true');
  });

  it('keeps an indented block as code', async () => {
    const messages = [assistant('So:\n\n    def f(a):\n        return a*2 <b>\n\n    >>> f(1)\n\nDone')];
    const { text } = await exported({ messages }, 'markdown');
    expect(text).toContain('So:\n\n```\ndef f(a):\n    return a*2 <b>\n\n>>> f(1)\n```\n\nDone');
  });

  it('lets no text act in Markdown', async () => {
    const marks = [
      '<b>',
      '![a](b)',
      '[a](b)',
      '[^1]',
      '[^1]: x',
      '`',
      '``',
      '```',
      '~~~',
      '\n',
      '\r',
      '\n\n',
      '## ',
      '---',
      '===',
      '|',
      '\n|-|-|\n',
      '\\',
      '    ',
      '> ',
      '- ',
      'a',
      '<co>',
      '</co: 0:[0]>',
      '(b)',
    ];
    const words = fc.array(fc.constantFrom(...marks), { maxLength: 14 }).map((parts) => parts.join(''));
    await fc.assert(
      fc.asyncProperty(words, async (one) => {
        const messages = [
          user(one),
          calling(call('c', one)),
          result('c', one),
          assistant(one, { tool_plan: one }),
          user('End'),
        ];
        const nodes = nodesOf((await exported({ messages, documents: [{ title: one, text: one }] }, 'markdown')).text);
        expect(nodes.filter(({ type }) => /html|image|link|^definition/.test(type))).toEqual([]);
        expect(nodes.filter(({ type, depth }) => type === 'heading' && depth < 3)).toHaveLength(6);
      }),
      { seed: 4, numRuns: 150 },
    );
  });
});

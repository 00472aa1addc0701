import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readLiteral } from '../../src/convert/code/expression';
import { importText } from '../../src/convert/import';
import { pythonLiteral } from '../../src/convert/out/python/literal';
import { parseValue } from '../../src/json/parse';
import { printJson } from '../../src/json/print';
import { assistant, call, calling, result, user } from '../support/chat';
import { imported } from './support';

const HI = "[{'role': 'user', 'content': 'Hi'}]";
const F = { type: 'function', function: { name: 'f', parameters: {} } };

describe('literals', () => {
  it.each([
    ["{'a': True, 'b': None, 'c': (1, 2,), # note\n 'd': (1,),}", '{"a":true,"b":null,"c":[1,2],"d":[1]}'],
    ['{a: `x\ny`, /* c */ 2: 1, 1: 2, __proto__: 3}', '{"a":"x\\ny","2":1,"1":2,"__proto__":3}'],
    [
      '[1.0, 125.50, 1e3, 12345678901234567890, 1_000, .5, 5., -0, 0x1F, 007, 0_1]',
      '[1.0,125.50,1e3,12345678901234567890,1000,0.5,5.0,-0,31,"007","0_1"]',
    ],
    [
      String.raw`['\x41\u00e9\U0001F600\101', r'\d\n', '\d', 'a' 'b', """q"q"""]`,
      String.raw`["Aé😀A","\\d\\n","\\d","ab","q\"q"]`,
    ],
    [
      '｛“a”：“说“月”，好”，‘b’: ‘it’s’, ”c”: “say "x", ok”、＂d＂：【】｝',
      '{"a":"说“月”，好","b":"it’s","c":"say \\"x\\", ok","d":[]}',
    ],
    ['["“kept”，：# // too"]', '["“kept”，：# // too"]'],
  ])('%s', (text, json) => expect(printJson(readLiteral(text).value)).toBe(json));

  it('reads back any JSON, and any Python that we write', () => {
    fc.assert(
      fc.property(fc.json({ stringUnit: 'binary' }), (text) => {
        const value = parseValue(text);
        for (const written of [text, pythonLiteral(value)])
          expect(printJson(readLiteral(written).value)).toBe(printJson(value));
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe('code', () => {
  it.each([
    [
      `conversation = ${HI}\nIf the model's reply has a call (as here, add it:\n\nc = {"name": "f", "arguments": {}}
conversation.append({"role": "assistant", "tool_calls": [{"id": "0", "type": "function", "function": c}]})
conversation += [dict(role="tool", tool_call_id="0", content=json.dumps({"a": 1}))]`,
      { messages: [user('Hi'), calling(call('0', 'f')), result('0', '{"a": 1}')] },
    ],
    [
      `const who = 'Ada';\nconst tools: Tool[] = [${JSON.stringify(F)}] as const;\nlet messages = [{ role: 'user', content: \`Hi \${who}\` }];
messages.push({ role: 'assistant', content: 'a' + who })\nconst r = await client.chat.completions.create({ model: 'm', messages, tools });`,
      { model: 'm', messages: [user('Hi Ada'), assistant('aAda')], tools: [F] },
    ],
    [
      `\`\`\`python\nx = ${HI}\np = tok.apply_chat_template(x, enable_citations=True))\n\`\`\``,
      { messages: [user('Hi')], enable_citations: true },
    ],
    [
      `n = "A"\nrequests.post(url, headers=h, json={"messages": [UserMessage(content=f"{{{n}}}")]})`,
      { messages: [user('{A}')] },
    ],
    [`documents = ["old"]\nf(messages=[], documents=documents)\nf(messages=${HI})`, { messages: [user('Hi')] }],
    [
      `async function main() {\n  const r = await a.create({\n    messages: ${HI},\n  });\n}\nmain();`,
      { messages: [user('Hi')] },
    ],
    [`app.post('/', async (req): Promise<void> => {\n  const messages = ${HI};\n});`, { messages: [user('Hi')] }],
    [`weather = ${JSON.stringify(F)}`, { messages: [], tools: [F] }],
    [
      `model = AutoModel.load()\nMODEL = "m"\nhistory = ${HI}\nmessages = [*history] + history`,
      { messages: [user('Hi'), user('Hi')], model: 'm' },
    ],
  ])('%s', async (text, chat) => expect((await imported(text)).value).toEqual(chat));

  it('names what it skips or cannot know, and repeats no key', async () => {
    const { value, notes } = await imported(
      `import os\nkey = "sk-abcdefghij0123456789xyz"\nmessages = [{"role": "user", "content": ask(x for x, y in z)}]
messages.append(reply.message)\nf(messages=messages, api_key=key)\nos.system("rm x")`,
    );
    expect(value).toEqual({ messages: [{ role: 'user' }] });
    expect(notes).toMatch(/line 1: import os\n.*line 4: messages.append\(reply.message\)\n.*line 6: os.system/);
    expect(notes).toMatch(/"api_key" was left behind.*\n.*line 3.*ask\(x for x, y in z\)\n/);
    expect(notes).not.toContain('sk-');
  });

  it('keeps translated keys as written, and flags them', async () => {
    const { value, notes } = await imported('先说明一下。\n信息 = [{“角色”: “用户”, “内容”: “好吗？”}]');
    expect(value).toEqual({ messages: [{ 角色: '用户', 内容: '好吗？' }] });
    expect(notes).toContain('look translated, and came in as written: "角色", "内容"');
  });

  it.each([
    ['tools = [\n  {"a": 1 "b": 2}\n]', 2, 11, /comma/],
    ['x = 1\nmessages = [{"role": "user', 2, 22, /not closed/],
    ['{\n  "messages": [{"role": user}]\n}', 2, 25, /not JSON/],
    ['{"messages": [], "stop": ["a" "b"]}', 1, 31, /comma/],
    ['{"messages": [\n{"role": "wizard"}]}', 2, 10, /"role" must be/],
    ['Just some words.', 1, 1, /no conversation/],
    ['', 1, 1, /empty/],
    [`a = [1]\n${'a = [a, a]\n'.repeat(60)}messages = a`, 1, 1, /far larger/],
    [`s = "ab"\n${'s += s\n'.repeat(60)}`, 1, 1, /far larger/],
    [`messages = ${'['.repeat(100_000)}`, 1, 269, /nested/],
  ])('refuses case %#, saying where', async (text, line, column, message) => {
    expect(await importText(text)).toEqual({ kind: 'refusal', line, column, message: expect.stringMatching(message) });
  });

  it.each([
    ['"""Why?\ncurl -d \'{}\'\n"""', "Why?\ncurl -d '{}'\n"],
    ['`Why?\ndata: {}\n`', 'Why?\ndata: {}\n'],
    ['"^\\$\\d+"', '^\\$\\d+'],
    ['`\\${a}`', '${a}'],
  ])('keeps the text of %s', async (literal, content) => {
    const { value } = await imported(`messages = [{"role": "user", "content": ${literal}}]`);
    expect(value.messages).toEqual([{ role: 'user', content }]);
  });

  it('never throws, whatever the text', async () => {
    const words = `messages tools = += [ ] { } ( ) , : " ' “ ” \` \\ # /* . append role user 1 f" ... * + lambda for curl -d data: x ;`;
    const text = fc.array(fc.constantFrom(...words.split(' '), ' ', '\n', HI, 'messages = '), { maxLength: 30 });
    await fc.assert(
      fc.asyncProperty(
        text,
        async (parts) => void expect((await importText(parts.join(''))).kind).toMatch(/chat|set|refusal/),
      ),
      { seed: 2, numRuns: 1500 },
    );
  });
});

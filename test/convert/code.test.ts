import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readLiteral } from '../../src/convert/code/literal';
import { importText } from '../../src/convert/import';
import { pythonLiteral } from '../../src/convert/out/python/literal';
import { parseValue } from '../../src/json/parse';
import { printJson } from '../../src/json/print';
import { assistant, call, calling, result, user } from '../support/chat';
import { imported } from './support';

const HI = "[{'role': 'user', 'content': 'Hi'}]";
const system = (content) => ({ role: 'system', content });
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
    expect(notes.split('\n')).toEqual([
      expect.stringMatching(/^Left out on line 3.*: ask\(x for x, y in z\)$/),
      expect.stringMatching(/^Left out on line 4.*: messages.append\(reply.message\)$/),
      expect.stringMatching(/^"api_key" was left behind/),
      'Skipped line 1: import os',
      'Skipped line 6: os.system(…)',
    ]);
    expect(notes).not.toContain('sk-');
  });

  it.each([
    ['messages.insert(0, {"role": "system", "content": "S"})', [system('S'), user('Hi')]],
    ['messages.unshift({ role: "system", content: "S" });', [system('S'), user('Hi')]],
    ['messages.insert(-1, SystemMessage("S"))', [system('S'), user('Hi')]],
    ['messages[0]["content"] = "Ho"', [user('Ho')]],
    ['same = messages\nsame[-1]["content"] += "!"', [user('Hi!')]],
    [
      'if x:\n    with open(f) as g:\n        messages = [{"role": "system", "content": "S"}] + messages',
      [system('S'), user('Hi')],
    ],
    [
      'class Bot {\n  ask() {\n    // it\'s "here"\n    messages.push({ role: `user`, content: "a" +\n "b" });\n  }\n}',
      [user('Hi'), user('ab')],
    ],
  ])('follows %s', async (code, messages) => {
    const { value, notes } = await imported(`messages = ${HI}\n${code}`);
    expect(value).toEqual({ messages });
    expect(notes).toMatch(/^(?:Skipped.*\n?)*$/);
  });

  it.each([
    ['textwrap.dedent("""\\\n    One.\n      Two.\n    """)', 'One.\n  Two.\n'],
    ['dedent(f"""\n    For {who}.\n""").strip()', 'For Ada.'],
    ['inspect.cleandoc("""One.\n    Two.\n    """)', 'One.\nTwo.'],
    ['dedent`\n  For ${who}.\n`', 'For Ada.'],
    ['"\\n".join(["a", who])', 'a\nAda'],
    ['["a", who].join(" ")', 'a Ada'],
    ['"{} {n} {{x}}".format(who, n=1.50)', 'Ada 1.50 {x}'],
    ['("a "  # first\n "b")', 'a b'],
  ])('reads the text of %s', async (code, content) => {
    const { value } = await imported(`who = "Ada"\nmessages = [{"role": "user", "content": ${code}}]`);
    expect(value.messages).toEqual([user(content)]);
  });

  it.each([
    ['messages.append({"role": "user", "content": f"On {now()} at {x:.1f}."})', 'On {now()} at {x:.1f}.', /^Kept/],
    ['messages.push({ role: "user", content: `For ${user.name}.` })', 'For ${user.name}.', /^Kept/],
    ['messages.append({"role": "user", "content": "See: " + context})', 'See: {context}', /^Kept/],
    ['messages.insert(0, load())', 'Hi', /^Left out/],
    ['messages.insert(n, {"role": "user", "content": "a"})', 'Hi', /^The change/],
    ['messages = trimmed(messages)', 'Hi', /^Other messages/],
    ['messages.append(<reply>)', 'Hi', /^Other messages/],
    ['messages.pop()', 'Hi', /^The change/],
    ['del messages[0]', 'Hi', /^The change/],
    ['other = [{"role": "user", "content": "a"}]', 'Hi', /^Other messages/],
    ['f(messages=messages, max_tokens=1000 // 2)', 'Hi', /^Left out/],
  ])('puts first what it cannot know of %s', async (code, content, note) => {
    const { value, notes } = await imported(`import os\nmessages = ${HI}\n${code}`);
    expect(value.messages.at(-1)).toEqual(user(content));
    expect(notes).toMatch(note);
    expect(notes.split('\n')[0]).toContain('line 3');
  });

  it.each([`messages=${HI},\ntools=[${JSON.stringify(F)}],`, `messages: ${HI},\ntools: [\n${JSON.stringify(F)},\n],`])(
    'reads arguments that were copied out of a call: %s',
    async (text) => expect((await imported(text)).value).toEqual({ messages: [user('Hi')], tools: [F] }),
  );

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
    ['x = 1\nmessages = [greeting()]', 2, 1, /would be empty/],
    ['Just some words.', 1, 1, /no conversation/],
    ['', 1, 1, /empty/],
    [`a = [1]\n${'a = [a, a]\n'.repeat(60)}messages = a`, 1, 1, /far larger/],
    [`s = "ab"\n${'s += s\n'.repeat(60)}`, 1, 1, /far larger/],
    [`messages = ${'['.repeat(100_000)}`, 1, 268, /nested/],
  ])('refuses case %#, saying where', async (text, line, column, message) => {
    expect(await importText(text)).toEqual({
      ok: false,
      kind: 'refusal',
      line,
      column,
      message: expect.stringMatching(message),
    });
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
      fc.asyncProperty(text, async (parts) => void expect((await importText(parts.join(''))).ok).toBeTypeOf('boolean')),
      { seed: 2, numRuns: 1500 },
    );
  });
});

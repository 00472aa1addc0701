import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { chatfile, folderWith, projectRoot } from '../support/cli';

// Every file here is synthetic. test/conformance/tool-definitions.test.ts holds the schemas to transformers'.
const python = (name, words = 'Looks up.') => `
def ${name}(id: str):
    """${words}

    Args:
        id: The order.
    """
`;
const parameters = {
  type: 'object',
  properties: { id: { type: 'string', description: 'The order.' } },
  required: ['id'],
};
const bare = (name, description = 'Looks up.') => ({ name, description, parameters });
const tool = (...words) => ({ type: 'function', function: bare(...words) });
const STAR = { '*': { function: 'tools.py' } };

function project(files) {
  const cwd = folderWith(files);
  const text = (name) => readFileSync(path.join(cwd, name), 'utf8');
  const run = (...args) => chatfile(['tools', 'a.chat.json', '--trust', ...args], { cwd });
  const printed = async (...args) => JSON.parse((await run(...args)).stdout);
  return { cwd, text, run, printed, json: (name) => JSON.parse(text(name)) };
}
const chat = (handlers, tools) => ({ 'a.chat.json': { messages: [], tools, handlers } });

describe('Python functions', () => {
  it('are described under the name of their tool, and are not called', async () => {
    const { printed } = project({
      ...chat({ order: { function: 'tools.py#find' }, other: { mock: [] } }),
      'tools.py': `print("loading")${python('find')}    raise SystemExit(1)`,
    });
    expect(await printed()).toEqual([tool('order')]);
  });

  it('behind "*" are the public ones that the file itself defines', async () => {
    const source = `from os.path import join\nimport functools\n${python('_own')}${python('main')}def helper(x): pass\n@functools.lru_cache${python('a')}${python('b').replace('def', 'async def')}`;
    const { stdout, stderr, exitCode } = await project({ ...chat(STAR), 'tools.py': source }).run();
    expect([JSON.parse(stdout), exitCode]).toEqual([[tool('a'), tool('b')], 0]);
    expect(stderr).toContain('"helper" was not taken for a tool. Its function has no docstring');
  });

  it.each([
    ['tools.py', '__all__ = ["b"]', ['b']],
    ['tools.py#TABLE', 'TABLE = {"x": a, "y": functools.partial(c, db=1)}', ['x', 'y']],
  ])('behind "*": %s with %s', async (reference, code, names) => {
    const source = `import functools${python('a')}${python('b')}${python('c').replace('(id', '(*, db, id')}${code}`;
    const { printed } = project({ ...chat({ '*': { function: reference } }), 'tools.py': source });
    expect(await printed()).toEqual(names.map((name) => tool(name)));
  });

  it.each(['Args: \n        id (str): The\n            order.', ':param id: The order.\n    :returns: It.'])(
    'may describe an argument as %j',
    async (words) => {
      const source = `def a(id: str, **rest):\n    """Looks up.\n\n    ${words}\n    """`;
      expect(await project({ ...chat(STAR), 'tools.py': source }).printed()).toEqual([tool('a')]);
    },
  );

  it.each([
    ['tools.py', python('a').replace(': str', ''), /"a" cannot be read from tools.py. Its argument "id" has no type/],
    ['tools.py', python('a').replace('id: The', 'key: The'), /does not describe the argument "id"/],
    ['tools.py', python('b'), /tools.py has no "a"/],
    ['tools.py', 'import not_installed', /No module named 'not_installed'/],
    ['gone.py', '', /Cannot read gone.py: there is no such file/],
    ['tools.js', '', /JavaScript or TypeScript function has no types.*--from FILE#NAME/],
  ])('that cannot be read fail, and leave the file alone: case %#', async (reference, source, message) => {
    const { run, text } = project({ ...chat({ a: { function: reference } }, [tool('a', 'Old.')]), 'tools.py': source });
    const before = text('a.chat.json');
    expect(await run('--write')).toMatchObject({ exitCode: 1, stdout: '', stderr: expect.stringMatching(message) });
    expect(text('a.chat.json')).toBe(before);
  });

  it('are not loaded without approval', async () => {
    const { cwd, text } = project({ ...chat(STAR), 'tools.py': 'open("ran", "w")\nTOOLS = []' });
    for (const from of [[], ['--from', 'tools.py#TOOLS']]) {
      const { exitCode, stderr } = await chatfile(['tools', 'a.chat.json', ...from], { cwd });
      expect([exitCode, stderr]).toEqual([1, expect.stringContaining('pass --trust')]);
    }
    expect(() => text('ran')).toThrow(/ENOENT/);
  });
});

it("reads a real MCP server's tools, all of them or one by name", async () => {
  const server = path.join(projectRoot, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js');
  const mcp = { command: ['node', server, 'stdio'] };
  const [echo, ...others] = await project(chat({ echo: { mcp } })).printed();
  expect([echo.function.parameters.required, others]).toEqual([['message'], []]);
  const { run, json } = project(chat({ '*': { mcp } }, [tool('echo'), tool('retired')]));
  expect((await run('--write')).stdout).toContain('"retired" is in the chat, but not in the MCP server.');
  const { tools } = json('a.chat.json');
  expect(tools[0]).toEqual(echo);
  expect(tools.map((one) => one.function.name)).toContain('get-sum');
  expect((await run('--check')).exitCode).toBe(0);
});

describe('--from', () => {
  const LIST = JSON.stringify([tool('a')]);
  it.each([
    ['app.py', `TOOLS = [{**t} for t in ${LIST}]`],
    ['app.py', `${python('a')}TOOLS = [a]`],
    ['app.py', `TOOLS = [{"name": "a", "description": "Looks up.", "input_schema": ${JSON.stringify(parameters)}}]`],
    ['app.ts', `export const TOOLS: object[] = [${JSON.stringify({ type: 'function', ...bare('a') })}].map((t) => t);`],
    ['app.cjs', `module.exports = { TOOLS: ${LIST} };`],
    [
      'app.mjs',
      `import { z } from 'zod';
const inputSchema = z.object({ id: z.string().describe('The order.') });
export const TOOLS = { a: { description: 'Looks up.', inputSchema, execute() {} } };`,
    ],
  ])('reads the list of %s, case %#', async (file, source) => {
    const { cwd, printed } = project({ ...chat(), [file]: source });
    symlinkSync(path.join(projectRoot, 'node_modules'), path.join(cwd, 'node_modules'), 'junction');
    expect(await printed('--from', `${file}#TOOLS`)).toEqual([tool('a')]);
  });

  it.each([
    ['app.py', `import os\nkey = os.environ["OPENAI_API_KEY"]\nTOOLS = ${LIST}\ndef ask():\n    f(tools=TOOLS)`],
    ['app.mjs', `const TOOLS = ${LIST};`],
  ])('reads a list as written when running %s does not give it', async (file, source) => {
    const { stdout, stderr } = await project({ ...chat(), [file]: source }).run('--from', `${file}#TOOLS`);
    expect([JSON.parse(stdout), stderr]).toEqual([[tool('a')], expect.stringContaining('was read as it is written')]);
  });

  it.each([
    `if admin:\n    TOOLS.append(${JSON.stringify(tool('b'))})`,
    'TOOLS.append(more())',
    'TOOLS = chosen(TOOLS)',
    'for t in TOOLS:\n    t["function"]["strict"] = True',
    'TOOLS[0]["function"]["description"] = f"Today is {today}."',
  ])('does not guess at a list that is changed by %j', async (code) => {
    const { run } = project({ ...chat(), 'app.py': `import not_installed\nTOOLS = ${LIST}\n${code}` });
    expect(await run('--from', 'app.py#TOOLS')).toMatchObject({ exitCode: 1, stdout: '' });
  });

  it.each([
    ['app.mjs#F', 1, /Entry 1 is not the definition of a tool. A JavaScript function/],
    ['app.mjs#N', 1, /not a list of definitions/],
    ['app.mjs#NONE', 1, /does not export "NONE"/],
    ['app.mjs', 2, /as in app.py#TOOLS/],
    ['gone.py#T', 2, /no such file/],
  ])('refuses %s', async (from, exitCode, message) => {
    const { run } = project({ ...chat(), 'app.mjs': 'export const F = [() => 1], N = 5;' });
    expect(await run('--from', from)).toMatchObject({ exitCode, stdout: '', stderr: expect.stringMatching(message) });
  });

  it('takes the list for all that the app sends', async () => {
    const strict = { type: 'function', function: { ...bare('a'), strict: true } };
    const { run, json } = project({ ...chat({}, [tool('old'), strict]), 'app.py': `TOOLS = ${LIST}` });
    await run('--from', 'app.py#TOOLS', '--write');
    expect(json('a.chat.json').tools).toEqual([tool('a')]);
  });
});

describe('--check and --write', () => {
  const HAND_WRITTEN = `\uFEFF{\r
\t"messages": [],\r
\t"tools": [\r
\t\t// The main one.\r
\t\t{ "name": "a", "description": "Old.", "strict": true, "parameters": {\r
\t\t\t"required": ["id"], "type": "object",\r
\t\t\t"properties": { "id": { "type": "integer", /* why */ "description": "The order." } } } },\r
\t\t{ "name": "mocked" }\r
\t],\r
\t"handlers": { "*": { "function": "tools.py" }, "mocked": { "mock": [] } }\r
}`;

  it('name each difference at its line, and change nothing else', async () => {
    const { run, text } = project({ 'a.chat.json': HAND_WRITTEN, 'tools.py': python('a') });
    const { stdout, exitCode } = await run('--check');
    expect([exitCode, text('a.chat.json')]).toEqual([1, HAND_WRITTEN]);
    expect(stdout.trim().split('\n')).toEqual([
      'a.chat.json:5:33: "a": description is "Old." here, and "Looks up." in tools.py.',
      'a.chat.json:7:36: "a": parameters.properties.id.type is "integer" here, and "string" in tools.py.',
    ]);
    expect((await run('--write')).exitCode).toBe(0);
    expect(text('a.chat.json')).toBe(HAND_WRITTEN.replace('Old.', 'Looks up.').replace('integer', 'string'));
    expect(await run('--check')).toMatchObject({ exitCode: 0, stdout: '', stderr: '1 tool is up to date.\n' });
  });

  const base = (tools) => ({ tools, handlers: { '*': { function: '../tools.py' } } });
  const old = [tool('x'), tool('a', 'Old.'), tool('y')];
  const anthropic = ({ function: { parameters: schema, ...rest } }) => ({ ...rest, input_schema: schema });
  const fresh = [tool('a'), tool('b')];
  it.each([
    ['a base', { 'in/base.chat.json': base(old) }, { 'in/base.chat.json': base(fresh) }],
    ['a base with no tools yet', { 'in/base.chat.json': base() }, { 'in/base.chat.json': base(fresh) }],
    ['a $file', { 'in/base.chat.json': base({ $file: 't.json' }), 'in/t.json': old }, { 'in/t.json': fresh }],
    ['an empty $file', { 'in/base.chat.json': base({ $file: 't.json' }), 'in/t.json': [] }, { 'in/t.json': fresh }],
    [
      "a part of a $file, in the app's own form",
      { 'in/base.chat.json': base([{ $file: 't.json#/all' }]), 'in/t.json': { all: old.map(anthropic) } },
      { 'in/t.json': { all: fresh.map(anthropic) } },
    ],
    [
      'a file for each tool',
      {
        'in/base.chat.json': base([{ $file: 'x.json' }, { $file: 'a.json' }]),
        'in/x.json': old[0],
        'in/a.json': old[1],
      },
      { 'in/base.chat.json': base([{ $file: 'a.json' }, tool('b')]), 'in/a.json': tool('a') },
    ],
  ])('add, change and remove in %s', async (_, files, changed) => {
    const all = { 'a.chat.json': { extends: 'in/base.chat.json', messages: [] }, ...files };
    const { run, json } = project({ ...all, 'tools.py': python('a') + python('b') });
    expect((await run('--write')).exitCode).toBe(0);
    for (const [name, value] of Object.entries({ ...all, ...changed })) expect(json(name)).toEqual(value);
    expect((await run('--check')).exitCode).toBe(0);
  });

  it('remove neighbours and lone tools alike', async () => {
    const tools = [...'stuavbwxyz'].map((name) => tool(name));
    const { run, json } = project({ ...chat(STAR, tools), 'tools.py': python('a') + python('b') });
    await run('--write');
    expect(json('a.chat.json').tools).toEqual([tool('a'), tool('b')]);
  });

  it("find no drift in the examples' Python tools", async () => {
    const args = ['tools', 'examples/python-tools.chat.json', '--trust', '--check'];
    expect(await chatfile(args, { cwd: projectRoot })).toMatchObject({
      exitCode: 0,
      stderr: '2 tools are up to date.\n',
    });
  });

  it('never pass a chat that has nothing to compare with', async () => {
    const { exitCode, stderr } = await project(chat({ a: { mock: [] } }, [tool('a')])).run('--check');
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining('no "function" or "mcp" handler')]);
  });
});

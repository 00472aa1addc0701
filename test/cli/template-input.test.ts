import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { chatfile, folderWith } from '../support/cli';

const question = { role: 'user', content: 'Weather?' };
const calling = (args) => ({
  role: 'assistant',
  tool_calls: [{ id: 'c1', type: 'function', function: { name: 'weather', arguments: args } }],
});
const result = (content) => ({ role: 'tool', tool_call_id: 'c1', content });
const toolWith = (properties) => ({
  type: 'function',
  function: { name: 'weather', description: 'The weather.', parameters: { type: 'object', properties } },
});

async function rulesBrokenBy(chat, files = {}) {
  const cwd = folderWith({ 'a.chat.json': chat, ...files });
  return JSON.parse((await chatfile(['check', 'a.chat.json', '--json'], { cwd })).stdout).map(({ rule }) => rule);
}

test.each([
  ["{{ c.name + ':' + c.arguments }}", 'weather:{"city":"Oslo"}'],
  ['{{ c.arguments }}', '{"city":"Oslo"}'],
  ['{{ c.arguments | tojson }}', '{"city": "Oslo"}'],
  ['{% for k, v in c.arguments.items() %}{{ k }}={{ v }}{% endfor %}', 'city=Oslo'],
])('%s gets string arguments in the form that it reads', async (printed, expected) => {
  const chat_template = `{% for call in messages[1].tool_calls %}{% set c = call.function %}${printed}{% endfor %}`;
  const cwd = folderWith({ 'a.chat.json': { chat_template, messages: [question, calling('{"city":"Oslo"}')] } });
  expect((await chatfile(['render', 'a.chat.json', '--as-written'], { cwd })).stdout).toBe(expected);
});

test.each([
  ['{{ m.thought }}', []],
  ["{% if m['thought'] %}!{% endif %}", []],
  ['{{ m | tojson }}', []],
  ['', ['unread-key']],
])("a message's own key, with %j in the template", async (reading, rules) => {
  const messages = [question, { role: 'assistant', thought: 'Greet.', content: 'Hello' }];
  const files = { 't.jinja': `{% for m in messages %}${reading}{{ m.content }}{% endfor %}` };
  expect(await rulesBrokenBy({ template: 't.jinja', messages }, files)).toEqual(rules);
});

test.each([
  [[{ type: 'tool_reference', name: 'weather' }], []],
  [[{ sky: 'sunny' }], ['dropped-by-template']],
])('a template that prints the tool which a result names, given %j', async (content, rules) => {
  const chat_template = `{{ tools | tojson }}{% for m in messages %}{% if m.role != 'tool' %}{{ m | tojson }}{% else %}
    {% for part in m.content if part.type == 'tool_reference' %}{% for t in tools if t.function.name == part.name %}
    {{ t | tojson }}{% endfor %}{% endfor %}{% endif %}{% endfor %}`;
  const messages = [question, calling({}), result(content)];
  expect(await rulesBrokenBy({ chat_template, tools: [toolWith({})], messages })).toEqual(rules);
});

const listOf = (type) => ({ type: 'array', items: { type } });

test('--fix keeps what a type says of its items, also for an endpoint that needs items', async () => {
  const meanings = Object.entries({
    'List[str]': listOf('string'),
    'int[]': listOf('integer'),
    'Array<number>': listOf('number'),
    'list[list[int]]': { type: 'array', items: listOf('integer') },
    'Optional[List[str]]': { ...listOf('string'), type: ['array', 'null'] },
    'list[int] | None': { ...listOf('integer'), type: ['array', 'null'] },
    'List[Union[int, str]]': listOf(['integer', 'string']),
    'Tuple[float, ...]': listOf('number'),
    list: { type: 'array', items: {} },
  });
  const tools = [toolWith(Object.fromEntries(meanings.map(([type], i) => [`p${i}`, { type }])))];
  const cwd = folderWith({ 'a.chat.json': { endpoint: 'openai', tools, messages: [question] } });
  await chatfile(['check', 'a.chat.json', '--fix'], { cwd });
  const [fixed] = JSON.parse(readFileSync(path.join(cwd, 'a.chat.json'), 'utf8')).tools;
  expect(Object.values(fixed.function.parameters.properties)).toEqual(meanings.map(([, schema]) => schema));
});

// What each provider is documented or reported to refuse, written apart from the profiles so as to check them.
import { strict as assert } from 'node:assert';

function only(object, keys) {
  const extra = Object.keys(object).filter((key) => !keys.split(' ').includes(key));
  assert.deepEqual(extra, [], `unknown keys: ${extra}`);
}

/** Rules that every OpenAI-style server shares. */
function pairedHistory({ messages, tools, tool_choice }) {
  let open = [];
  for (const { role, content, tool_calls = [], tool_call_id } of messages) {
    assert.ok(content == null || typeof content === 'string' || Array.isArray(content), 'content is an object');
    if (role === 'tool') {
      assert.equal(tool_call_id, open.shift(), 'a result answers no call');
      continue;
    }
    assert.deepEqual(open, [], 'a call has no result');
    open = tool_calls.map(({ id }) => id);
    for (const { id, type, function: called } of tool_calls) {
      assert.ok(id && type === 'function' && typeof called.arguments === 'string', 'a call lacks id, type or text');
      assert.equal(JSON.parse(called.arguments).constructor, Object);
    }
  }
  const ids = messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id));
  assert.equal(new Set(ids).size, ids.length, 'an id repeats');
  assert.ok(tools ? tools.length > 0 : !tool_choice, 'a choice without tools');
  return ids;
}

function openaiStyle(body) {
  assert.notEqual(body.tool_choice, 'any');
  assert.ok(!('documents' in body || 'handlers' in body));
  for (const message of body.messages) assert.ok(!('tool_plan' in message || 'meta' in message));
  return pairedHistory(body);
}

function openai(body) {
  only(body, 'model messages tools tool_choice stream stream_options temperature max_completion_tokens seed');
  for (const message of body.messages) only(message, 'role content tool_calls tool_call_id');
  for (const id of openaiStyle(body)) assert.ok(id.length <= 40);
}

function mistral(body) {
  only(body, 'model messages tools tool_choice stream temperature max_tokens random_seed');
  for (const id of pairedHistory(body)) assert.match(id, /^[a-zA-Z0-9]{9}$/);
  for (const tool of body.tools)
    assert.ok(!only(tool.function, 'name description parameters strict') && tool.function.parameters);
  const keys = { system: '', user: '', assistant: 'tool_calls prefix', tool: 'tool_call_id name' };
  body.messages.forEach((message, i) => {
    assert.ok(message.role in keys);
    only(message, `role content ${keys[message.role]}`);
    for (const call of message.tool_calls ?? []) only(call, 'id type function');
    if (message.role === 'assistant') assert.ok(message.content || message.tool_calls, 'an empty turn');
    if (message.role === 'system') assert.doesNotMatch(body.messages[i - 1]?.role ?? '', /assistant|tool/);
  });
}

function cohere(body) {
  only(body, 'model messages tools tool_choice stream documents temperature max_tokens seed citation_options');
  pairedHistory(body);
  assert.ok([undefined, 'REQUIRED', 'NONE'].includes(body.tool_choice));
  for (const tool of body.tools) only(tool.function, 'name description parameters');
  for (const document of body.documents) if (typeof document !== 'string') only(document, 'id data');
  const keys = { system: '', user: '', assistant: 'tool_calls tool_plan citations', tool: 'tool_call_id' };
  for (const message of body.messages) {
    assert.ok(message.role in keys);
    only(message, `role content ${keys[message.role]}`);
    for (const call of message.tool_calls ?? []) only(call, 'id type function');
    assert.ok(!(message.tool_calls && typeof message.content === 'string'), 'text beside calls');
    if (message.role === 'tool')
      for (const { document } of message.content) assert.equal(document.data.constructor, Object);
  }
}

function anthropic(body) {
  only(body, 'model system messages tools tool_choice stream temperature max_tokens');
  assert.ok(body.max_tokens);
  for (const tool of body.tools)
    assert.ok(!only(tool, 'name description input_schema strict') && tool.input_schema.type === 'object');
  let open = [];
  body.messages.forEach(({ role, content, ...rest }, i) => {
    assert.deepEqual([role, rest], [i % 2 ? 'assistant' : 'user', {}]);
    assert.deepEqual(
      content.slice(0, open.length).map(({ tool_use_id }) => tool_use_id),
      open,
      'results must come first',
    );
    open = content.filter(({ type }) => type === 'tool_use').map(({ id }) => id);
    for (const id of open) assert.match(id, /^[\w-]+$/);
    for (const block of content) {
      if (block.type === 'text') assert.ok(block.text.trim());
      if (block.type === 'tool_use') assert.equal(block.input.constructor, Object);
      if (block.type === 'thinking') assert.ok(block.signature);
    }
  });
}

function gemini(body) {
  only(body, 'model messages tools tool_choice stream stream_options temperature max_tokens');
  openaiStyle(body);
  assert.ok(body.messages.filter(({ role }) => role === 'system').length <= 1, 'a system message would be lost');
  for (const { role, name } of body.messages) assert.ok(role !== 'tool' || name, 'a result has no name');
  const turn = body.messages.slice(body.messages.findLastIndex(({ role }) => role === 'user'));
  for (const { tool_calls } of turn)
    if (tool_calls) assert.ok(tool_calls[0].extra_content?.google.thought_signature, 'no signature');
}

function withoutNamedChoice(body) {
  openaiStyle(body);
  assert.notEqual(typeof body.tool_choice, 'object');
}

function lmstudio(body) {
  withoutNamedChoice(body);
  for (const tool of body.tools) assert.equal(tool.function.parameters.type, 'object');
}

/** Each throws on a body that its provider refuses. */
export const REFUSALS = {
  openai,
  mistral,
  cohere,
  anthropic,
  gemini,
  openrouter: openaiStyle,
  ollama(body) {
    only(body, 'model messages tools options truncate shift stream');
    for (const message of body.messages) {
      only(message, 'role content thinking images tool_calls tool_name tool_call_id');
      assert.equal(typeof message.content, 'string');
      for (const call of message.tool_calls ?? []) assert.equal(call.function.arguments.constructor, Object);
    }
  },
  llamacpp: withoutNamedChoice,
  vllm: openaiStyle,
  lmstudio,
};

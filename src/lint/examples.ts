import type { JsonLike } from '../json/value';

// The pieces that rules' examples are built from.

type Keys = Record<string, JsonLike | undefined>;

export const question = { role: 'user', content: 'Is it raining in Oslo?' };

export function withTool(definition: Keys, keys: Keys = {}): Keys {
  const tool = { type: 'function', function: { name: 'weather', description: 'The weather now.', ...definition } };
  return { ...keys, messages: [question], tools: [tool] };
}

export function withProperty(city: JsonLike, keys: Keys = {}, definition: Keys = {}): Keys {
  return withTool({ ...definition, parameters: { type: 'object', properties: { city } } }, keys);
}

export function calling(id = 'call00001', args: JsonLike = '{"city": "Oslo"}', name = 'weather'): Keys {
  return { role: 'assistant', tool_calls: [{ id, type: 'function', function: { name, arguments: args } }] };
}

export function result(id = 'call00001'): Keys {
  return { role: 'tool', tool_call_id: id, content: 'Rain' };
}

export function answer(content: JsonLike): Keys {
  return { role: 'assistant', content };
}

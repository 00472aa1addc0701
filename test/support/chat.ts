import { readChatFile } from '../../src/chat/read';

/** A chat from its text, or from a plain value. */
export const chatOf = (value) => readChatFile(typeof value === 'string' ? value : JSON.stringify(value)).chat;

export const user = (content) => ({ role: 'user', content });
export const assistant = (content, more = {}) => ({ role: 'assistant', content, ...more });
export const call = (id, name, args = {}) => ({ id, type: 'function', function: { name, arguments: args } });
export const calling = (...calls) => ({ role: 'assistant', tool_calls: calls });
export const result = (id, content) => ({ role: 'tool', tool_call_id: id, content });

export const tool = (name, properties = {}, required = Object.keys(properties)) => ({
  type: 'function',
  function: { name, description: `The ${name} tool.`, parameters: { type: 'object', properties, required } },
});

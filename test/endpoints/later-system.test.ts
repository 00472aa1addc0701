import { expect, test } from 'vitest';
import { assistant, user } from '../support/chat';
import { requestFor } from './support';

const system = (content) => ({ role: 'system', content });
const OPENING = [system('Be brief.'), system('Be kind.'), user('Hi')];
const LATER = [system('Be brief.'), user('Hi'), assistant('Hello.'), user('Paid?'), system('Now speak French.')];

test.each([
  ['gemini', 'gemini-flash-latest', true],
  ['gemini-native', 'gemini-flash-latest', true],
  ['anthropic', 'claude-haiku-4-5', true],
  ['bedrock', 'amazon.nova-pro-v1:0', true],
  ['anthropic', 'claude-opus-4-8', false],
  ['openai', 'gpt-4.1', false],
])('%s with %s says so if it moves a later system message', (endpoint, model, isMoved) => {
  const { body, notes } = requestFor(endpoint, { model, messages: LATER });
  expect(body.includes('Be brief.\\n\\nNow speak') || body.includes('brief."},{"text":"Now speak')).toBe(isMoved);
  expect(notes).toEqual(isMoved ? [expect.stringContaining('moved to the start')] : []);
  expect(requestFor(endpoint, { model, messages: OPENING }).notes).toEqual([]);
});

// A made-up project whose chats share an app's prompt and tools.
import { assistant, call, calling, result, tool, user } from './chat';

export const SYSTEM = 'You answer for a small shop.\nBe brief, and cite your sources.\n';

export const sharedProject = (more = {}) => ({
  'chats/paid.chat.json': {
    extends: 'base.chat.json',
    messages: [
      user('Has T1 been paid?'),
      calling(call('call00001', 'lookup', '{"id": "T1"}')),
      result('call00001', '{"status": "Paid"}'),
      assistant('It is <co>Paid</co: 1:[0]>. Refunds take <co>5 days</co: 0:[0]>.'),
    ],
  },
  'chats/ask.chat.json': {
    extends: 'base.chat.json',
    messages: [user('And T2?')],
    expect: { calls: [{ name: 'lookup' }] },
  },
  'chats/base.chat.json': {
    endpoint: 'scripted',
    model: 'm',
    messages: [{ role: 'system', content: { $file: '../app/system.md' } }],
    documents: [{ title: 'Refunds', text: 'Refunds take 5 days.' }],
    tools: { $file: '../app/tools.json#/tools' },
    handlers: { lookup: { mock: [{ result: { status: 'Paid' } }] } },
  },
  'app/system.md': SYSTEM,
  'app/tools.json': { tools: [tool('lookup', { id: { type: 'string' } })] },
  ...more,
});

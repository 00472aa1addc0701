import { finalAnswer } from '../../chat/progress';
import type { Message } from '../../chat/types';
import { valueAt } from '../../json/path';
import { answer, question } from '../examples';
import { setKey } from '../fixes';
import { objectsIn, topOf } from '../placed';
import type { Finding, LintContext, Rule } from '../types';

export const roleOrder: Rule = {
  id: 'role-order',
  severity: 'error',
  summary: 'A message stands where its role is not allowed.',
  explanation:
    'A result must follow its call, with only other results between. Mistral also refuses a system message after ' +
    "an assistant's or a result, a chat of one message that is not the user's or the system's, and a request that " +
    'ends on an answer. A user message straight after a result is a warning: hosted Mistral now takes it, but ' +
    'older servers and templates do not. A finished chat is not sent again, so ending on an answer is only a ' +
    'note, and none if a run wrote it.',
  example: {
    endpoint: 'mistral',
    messages: [question, answer('Yes.'), { role: 'system', content: 'Be brief.' }, question],
  },
  *check(context) {
    const { chat, limits, native } = context;
    if (native && native.check.results !== 'next') return;
    let turn: Message | undefined;
    for (const message of chat.messages) {
      if (message.role !== 'tool') turn = message.role ? message : turn;
      else if (message.answers && message.answers.message !== turn) {
        yield {
          path: [...message.path, 'role'],
          message: `${native ? 'Something else' : 'Another turn'} stands between this result and its call. Move the result up, to follow the call.`,
        };
      }
    }
    const system =
      limits?.noSystemRole?.test(chat.model ?? '') &&
      chat.messages.find(({ role }) => role === 'system' || role === 'developer');
    if (system)
      yield {
        path: [...system.path, 'role'],
        message: `This model refuses the role "${system.role}". Put its text into the user's message.`,
      };
    if (limits?.mistralHistory && !native) yield* mistralOrder(context);
  },
};

function* mistralOrder({ chat, isRecord, isBase }: LintContext): Iterable<Finding> {
  const { messages } = chat;
  for (const [i, { role, path: messagePath }] of messages.entries()) {
    const previous = messages[i - 1]?.role;
    if ((role === 'system' || role === 'developer') && (previous === 'assistant' || previous === 'tool')) {
      const message = `Mistral refuses a system message after ${previous === 'tool' ? 'a result' : "an assistant's"}. Move it to the start.`;
      yield { path: [...messagePath, 'role'], message };
    } else if (role === 'user' && previous === 'tool') {
      const message =
        "Mistral's older servers and templates refuse a user message straight after a result. Put the assistant's answer between them.";
      yield { path: [...messagePath, 'role'], severity: 'warning', message };
    }
  }
  const [first] = messages;
  if (messages.length > 1 && first!.calls.length > 0) {
    const message = "Mistral's validator miscounts the results of a first message's calls. Put a user message first.";
    yield { path: [...first!.path, 'role'], severity: 'warning', message };
  }
  // Each case adds a user message, and so may a chat that extends this one.
  if (isBase || objectsIn(topOf(chat), 'cases').length > 0) return;
  const last = messages.at(-1);
  if (!last) {
    if (valueAt(chat.root, chat.messagesPath) !== undefined)
      yield { path: chat.messagesPath, message: 'Mistral refuses a chat with no messages. Add one.' };
  } else if (messages.length === 1 && last.role === 'assistant') {
    yield {
      path: [...last.path, 'role'],
      message: "Mistral refuses a chat that is only an assistant's message. Put a user message first.",
    };
  } else if (last === finalAnswer(chat) && !last.meta && !isRecord) {
    const message =
      'Mistral refuses a request that ends on an answer. To go on, add a user message; to have this one continued, set "prefix": true.';
    yield { path: [...last.path, 'role'], severity: 'info', message, fixes: [setKey([...last.path, 'prefix'], true)] };
  }
}

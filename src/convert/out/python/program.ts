import { posix } from 'node:path';
import { finalAnswer, pendingCalls } from '../../../chat/progress';
import { chatBefore, withKeys } from '../../../chat/read';
import type { Chat } from '../../../chat/types';
import { protocolOf } from '../../../endpoints/registry';
import { isEqual } from '../../../json/compare';
import type { JsonLike } from '../../../json/value';
import { wantsCitations } from '../../../outgoing/grounding';
import type { ExportOptions } from '../../export';
import { Unconvertible, type Notes } from '../../types';
import { addressOf } from '../address';
import { requestOf } from '../request';
import { carriedHandlers, type CarriedHandlers } from './handlers';
import { pythonLiteral } from './literal';
import loop from './loop.py?raw';
import mocks from './mocks.py?raw';
import opening from './opening.py?raw';
import tables from './tables.py?raw';

/** A program that runs the chat's tool loop, with only Python's standard library. */
export async function writeProgram(whole: Chat, options: ExportOptions, notes: Notes): Promise<string> {
  const chat = withoutAnswer(whole, notes);
  const request = await requestOf(chat, options, notes, ['handlers', 'max_steps']);
  const { target, body, outgoing } = request;
  const { program } = protocolOf(target.profile);
  if (!program || !outgoing)
    throw new Unconvertible(`A program cannot render the prompts of "${target.name}". Name its chat endpoint.`);
  if (chat.tools.length > 0 && !program.labelsResults && (wantsCitations(chat) ?? chat.documents.length > 0))
    notes.add('The program does not label new results for citing.');

  // Forced calls would never end, so the choice holds only for a request that follows the user's words.
  const isForced = chat.toolChoice?.kind === 'required' || chat.toolChoice?.kind === 'named';
  const free = isForced
    ? (await requestOf(withKeys(chat, [['tool_choice', undefined]]), options, new Set())).body
    : body;
  const changed = ['tools', 'tool_choice'].filter((key) => !isEqual(body.get(key), free.get(key)));
  const pending = new Set(pendingCalls(chat));
  const calls = outgoing.messages.flatMap((message) => (message.role === 'assistant' ? message.calls : []));
  const { url, headers, key } = addressOf(request, notes);
  const basePath = new URL(target.baseUrl).pathname.replace(/\/+$/, '');
  const handlers = await carriedHandlers(chat, options.access, notes);
  if (body.has('stream')) body.set('stream', false);

  return [
    opening,
    constants({
      BASE_URL: url.origin + basePath,
      ROUTE: `/${posix.relative(basePath || '/', url.pathname)}${url.search}`,
      HEADERS: new Map(headers.map(({ name, text, variable }) => [name, variable ? [text, variable] : text])),
      KEY_VARIABLE: key?.variable ?? null,
      KEY_HEADER: key ? [key.name, key.text] : ['authorization', 'Bearer '],
      MAX_STEPS: chat.maxSteps,
    }),
    `${constants({ REQUEST: body })}\nCONVERSATION = REQUEST[${pythonLiteral(program.conversationKey ?? 'messages')}]`,
    '# Changes to the request once the model has called a tool. None removes a key.\n' +
      constants({ AFTER_A_CALL: new Map(changed.map((name) => [name, free.get(name) ?? null])) }),
    '# The calls that the conversation ends on: id, name and arguments.\n' +
      constants({
        PENDING: calls.filter(({ source }) => pending.has(source)).map((call) => [call.id, call.name, call.arguments]),
      }),
    handlers.mocks.size > 0 && `${constants({ MOCKS: handlers.mocks })}\n\n\n${mocks}`,
    handlers.tables.size > 0 && `${constants({ TABLES: handlers.tables })}\n\n\n${tables}`,
    toolFunctions(handlers),
    program.source,
    loop,
  ]
    .flatMap((part) => (part ? part.replaceAll('\r\n', '\n').trimEnd() : []))
    .join('\n\n\n');
}

function withoutAnswer(chat: Chat, notes: Notes): Chat {
  const answer = finalAnswer(chat);
  if (!answer) return chat;
  notes.add('The last answer was left out, so that the program asks for it.');
  return chatBefore(chat, answer.index);
}

function constants(values: Record<string, JsonLike>): string {
  return Object.entries(values)
    .map(([name, value]) => `${name} = ${pythonLiteral(value)}`)
    .join('\n');
}

function toolFunctions({ mocks, tables, others }: CarriedHandlers): string {
  const branches = others.flatMap((name) => [
    `    if name == ${pythonLiteral(name)}:`,
    '        pass  # TODO: return the result',
  ]);
  return [
    'def run_tool(name, arguments):',
    '    """FILL THIS IN: run the tools that have no mock or table. Return a text or any JSON value."""',
    ...(mocks.size > 0 ? ['    if name in MOCKS:', '        return from_mock(MOCKS[name], arguments)'] : []),
    ...(tables.size > 0 ? ['    if name in TABLES:', '        return from_table(TABLES[name], arguments)'] : []),
    ...branches,
    '    raise NotImplementedError(f"The tool {name} is not implemented.")',
  ].join('\n');
}

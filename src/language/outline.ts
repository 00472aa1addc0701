import type { ChatFile } from '../chat/read';
import type { Message } from '../chat/types';
import { bareText } from '../citations/resolve';
import { sourceText } from '../citations/source-text';
import { rangeOf } from '../json/locate';
import type { Range } from '../json/parse';
import type { Path } from '../json/path';
import { printAsText } from '../json/print';
import { asObject } from '../json/value';
import { objectsIn, topOf } from '../lint/placed';

export interface OutlineItem extends Range {
  name: string;
  detail: string;
  kind: 'turn' | 'message' | 'call' | 'result' | 'group' | 'tool' | 'document' | 'test';
  children: OutlineItem[];
}

/** The editor stalls on many more, so past this an outline keeps its turns and loses their parts. */
const MAX_ITEMS = 1500;
const MAX_LABEL = 60;

/** A turn is a user's message with all that answers it. */
export function outlineOf({ json, chat }: ChatFile): OutlineItem[] {
  const item = (
    kind: OutlineItem['kind'],
    path: Path,
    label: string,
    detail = '',
    children: OutlineItem[] = [],
  ): OutlineItem => ({
    ...rangeOf(json, path),
    kind,
    name: brief(label) || '…',
    detail: brief(detail),
    children,
  });
  const itemOf = (message: Message): OutlineItem => {
    const { role = '?', path, answers, content = '', calls } = message;
    if (role === 'tool') return item('result', path, `${answers?.name ?? role} →`, printAsText(content));
    const children = calls.map((call) => item('call', call.path, call.name, printAsText(call.arguments ?? '')));
    return item('message', path, role, bareText(chat, message) || bareText(chat, message, 'plan'), children);
  };

  const isDetailed = chat.messages.length + chat.calls.length <= MAX_ITEMS;
  const turns: OutlineItem[] = [];
  let turnCount = 0;
  for (const message of chat.messages) {
    const turn = turns.at(-1);
    if (message.role !== 'user' && turn?.kind === 'turn') {
      turn.end = rangeOf(json, message.path).end;
      if (isDetailed) turn.children.push(itemOf(message));
    } else if (turns.length >= MAX_ITEMS) {
      break;
    } else {
      turns.push(
        message.role === 'user'
          ? item('turn', message.path, `${++turnCount}. ${bareText(chat, message)}`, 'user')
          : itemOf(message),
      );
    }
  }

  const group = <Member>(
    key: string,
    members: Member[],
    child: (member: Member, index: number) => OutlineItem,
  ): OutlineItem[] =>
    members.length > 0
      ? [item('group', [key], key, `${members.length}`, members.slice(0, MAX_ITEMS / 3).map(child))]
      : [];
  const tests = (key: string): OutlineItem[] =>
    group(key, objectsIn(topOf(chat), key), ({ keys, path }) =>
      item('test', path, printAsText(keys.get('name') ?? keys.get('user') ?? '')),
    );
  return [
    ...turns,
    ...group('tools', chat.tools, ({ path, name, description }) => item('tool', path, name, description)),
    ...group('documents', chat.documents, (one, i) =>
      item('document', one.path, `${i}. ${sourceText(one).title ?? sourceText(one).text}`),
    ),
    ...group('handlers', [...(asObject(chat.root.get('handlers'))?.keys() ?? [])], (key) =>
      item('tool', ['handlers', key], key),
    ),
    ...(chat.root.has('expect') ? [item('test', ['expect'], 'expect')] : []),
    ...tests('cases'),
    ...tests('variants'),
  ].sort((a, b) => a.start - b.start);
}

function brief(text: string): string {
  const line = text
    .slice(0, MAX_LABEL * 4)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > MAX_LABEL ? `${line.slice(0, MAX_LABEL).toWellFormed()}…` : line;
}

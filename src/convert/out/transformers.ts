import { openMessage } from '../../chat/progress';
import type { Chat, Message } from '../../chat/types';
import { withValueAt } from '../../json/path';
import { asObject, asString, type Json } from '../../json/value';
import { settingsOf } from '../../profiles/settings';
import { givenList } from '../../prompt/input/given';
import { variablesOf } from '../../prompt/input/variables';
import { splitName } from '../../prompt/source/load';
import type { ExportOptions } from '../export';
import { noteOtherKeys } from '../notes';
import type { Notes } from '../types';
import { pythonLiteral } from './python/literal';

const COMMAND_A = 'CohereLabs/c4ai-command-a-03-2025';

/** Request settings that templates read too. */
const TEMPLATE_SETTINGS = ['chat_template', 'add_generation_prompt', 'reasoning_effort', 'thinking'];

const PYTHON_KEYWORDS = new Set(
  `False None True and as assert async await break class continue def del elif else except finally for from global if
  import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
);

/** The call of `apply_chat_template` that makes the chat's prompt. */
export function writeTransformers(chat: Chat, { choice }: ExportOptions, notes: Notes): string {
  const lists = new Map<string, Json>([['conversation', chat.messages.map(plainMessage)]]);
  if (chat.tools.length > 0) lists.set('tools', chat.root.get('tools')!);
  if (chat.documents.length > 0)
    lists.set(
      'documents',
      chat.documents.map(({ value }) => (typeof value === 'string' ? new Map([['text', value]]) : value)),
    );
  const keywords = keywordsOf(chat, notes);
  const isPlain = (key: string): boolean => /^[A-Za-z_]\w*$/.test(key) && !PYTHON_KEYWORDS.has(key);
  const args = [
    ...Array.from(lists.keys(), (key) => `${key}=${key}`),
    ...Array.from(keywords, ([key, value]) =>
      isPlain(key) ? `${key}=${pythonLiteral(value)}` : `**${pythonLiteral(new Map([[key, value]]))}`,
    ),
  ];
  return [
    'from transformers import AutoTokenizer',
    `tokenizer = AutoTokenizer.from_pretrained(${modelArguments(chat, choice.model, notes)})`,
    ...Array.from(lists, ([key, list]) => `${key} = ${pythonLiteral(list)}`),
    `input_prompt = tokenizer.apply_chat_template(\n${args.map((arg) => `    ${arg.replaceAll('\n', '\n    ')},\n`).join('')})`,
    'print(input_prompt)',
  ].join('\n\n');
}

/** Without `meta`, with its role as templates spell it, and with arguments as objects. */
function plainMessage({ raw, role, path, calls }: Message): Json {
  const message: Json = new Map([...raw].filter(([key]) => key !== 'meta')).set('role', role!);
  return calls.reduce<Json>((value, call) => {
    return call.arguments
      ? withValueAt(value, [...call.functionPath.slice(path.length), 'arguments'], call.arguments)
      : value;
  }, message);
}

function keywordsOf(chat: Chat, notes: Notes): Map<string, Json> {
  const settings = Array.from(settingsOf(chat).values(), ({ key }) => key);
  const none = givenList([], undefined);
  const variables = variablesOf(chat, {
    messages: none,
    tools: none,
    documents: none,
    continues: false,
    grounding: 'native',
    notes: [],
    outgoing: undefined,
  });
  const notPassed = [...settings, 'model', 'tool_choice', 'messages', 'tools', 'documents'];
  const isPassed = (key: string): boolean =>
    TEMPLATE_SETTINGS.includes(key) || (variables.has(key) && !notPassed.includes(key));
  const keywords = new Map<string, Json>([
    ['tokenize', false],
    ['add_generation_prompt', chat.messages.at(-1)?.role !== 'assistant'],
    ...[...chat.root].filter(([key]) => isPassed(key)),
    ...(asObject(chat.root.get('chat_template_kwargs')) ?? []),
  ]);
  const { location, picked } = splitName(asString(chat.root.get('template')));
  if (picked && location?.startsWith('hf:')) keywords.set('chat_template', picked);
  if (openMessage(chat)) keywords.set('add_generation_prompt', false).set('continue_final_message', true);
  const read = ['messages', 'tools', 'documents', 'chat_template_kwargs', 'return_tensors', 'stream', '$schema'];
  const sources = hubName(chat)
    ? ['tokenizer', 'template', 'model'].filter((key) => nameIn(chat, key) === hubName(chat))
    : [];
  noteOtherKeys(chat.root, [...read, ...sources, ...keywords.keys()], "The file's", notes);
  if (chat.documents.length > 0) notes.add('Most templates drop "documents" without a word. Look at the prompt.');
  return keywords;
}

function modelArguments(chat: Chat, chosen: string | undefined, notes: Notes): string {
  const model = chosen ?? hubName(chat);
  if (!model) notes.add(`No Hugging Face model is named, so the code loads ${COMMAND_A}.`);
  const [repo = COMMAND_A, revision] = model?.split('@') ?? [];
  return pythonLiteral(repo) + (revision ? `, revision=${pythonLiteral(revision)}` : '');
}

function hubName(chat: Chat): string | undefined {
  return nameIn(chat, 'tokenizer') ?? nameIn(chat, 'template') ?? nameIn(chat, 'model');
}

function nameIn({ root }: Chat, key: string): string | undefined {
  return (key === 'model' ? /^([\w.-]+\/[\w.-]+)$/ : /^hf:([^#]+)/).exec(asString(root.get(key)) ?? '')?.[1];
}

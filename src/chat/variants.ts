import { UniqueNames } from '../common/unique-names';
import type { CompositeDocument } from '../json/locate';
import type { JsonDocument } from '../json/parse';
import { valueAt, type Path } from '../json/path';
import { printAsText } from '../json/print';
import { asArray, asString, isObject, toJson, type Json, type JsonObject } from '../json/value';
import { chatBefore, rawMessages, withKeys, withMessages, type ChatFile } from './read';
import type { Chat, Message } from './types';

/** One of a file's `variants`. A case has the same shape. */
export interface Variant {
  /** Unique among the file's variants. */
  name: string;
  /** As written, less the `name`. */
  keys: JsonObject;
  path: Path;
}

/** A chat file as one of its variants makes it. */
export interface VariantFile extends ChatFile {
  variant: Variant;
  /** The variant's `system` was put before the messages, since they had none to replace. */
  addsSystem: boolean;
}

/** How a variant's keys take the place of the chat's. */
type Override = (chat: Chat, keys: JsonObject) => Chat;

const NOT_REPLACED = ['system', 'cases', 'variants', 'rules'];
const MESSAGE_KEYS = ['messages', 'conversation'];

export function variantsOf(chat: Chat): Variant[] {
  return entriesOf(chat, 'variants');
}

/** Those that are objects. The schema reports the others. */
export function entriesOf(chat: Chat, key: 'cases' | 'variants'): Variant[] {
  // Two tests of one name would share a take in the recording.
  const names = new UniqueNames();
  return (asArray(chat.root.get(key)) ?? []).flatMap((raw, i) => {
    if (!isObject(raw)) return [];
    const keys = new Map(raw);
    keys.delete('name');
    const given = raw.get('name');
    const firstQuestion = asString(keys.get('user') ?? valueAt(keys, ['turns', 0, 'user']));
    const name = given === undefined ? (firstQuestion ?? String(i + 1)) : printAsText(given);
    return [{ name: names.take(name), keys, path: [key, i] }];
  });
}

export function hasOwnMessages({ keys }: Variant): boolean {
  return MESSAGE_KEYS.some((key) => keys.has(key));
}

/** What a file without cases tests: its messages up to the user's last. */
export function upToLastQuestion(chat: Chat): Chat {
  const question = chat.messages.findLast(({ role }) => role === 'user');
  return chatBefore(chat, (question?.index ?? Infinity) + 1);
}

/** The chat with another system prompt. Its first system or developer message gets it, or else a new first message. */
export function withSystem(chat: Chat, content: Json | undefined): Chat {
  if (content === undefined || content === null) return chat;
  const messages = rawMessages(chat);
  const old = systemMessage(chat);
  const changed = old
    ? messages.with(old.index, new Map(old.raw).set('content', content))
    : [toJson({ role: 'system', content }), ...messages];
  return withMessages(chat, changed);
}

function systemMessage({ messages }: Chat): Message | undefined {
  return messages.find(({ role }) => role === 'system' || role === 'developer');
}

/** The chat that a variant's keys make of this one. Tests send it, and lint checks it. */
export function underVariant(chat: Chat, keys: JsonObject, override: Override = withKeys): Chat {
  const replacing = new Map([...keys].filter(([key]) => !NOT_REPLACED.includes(key)));
  return withSystem(override(chat, replacing), keys.get('system'));
}

const wholeFiles = new WeakMap<JsonDocument, ChatFile>();

/**
 * The file as if the variant's keys were written at its top level. Each path still leads to the text that holds its
 * value, so whatever reads or edits a chat works on a variant too.
 */
export function variantFile(whole: ChatFile, variant: Variant, override: Override = withKeys): VariantFile {
  const root = new Map(whole.chat.root);
  root.delete('variants');
  let hadSystem = false;
  const chat = underVariant({ ...whole.chat, root }, variant.keys, (before, keys) => {
    const overridden = override(before, keys);
    hadSystem = systemMessage(overridden) !== undefined;
    return overridden;
  });
  const json: CompositeDocument = {
    text: whole.json.text,
    value: chat.root,
    problems: [],
    mayRepeatKeys: false,
    tree: undefined,
    locate: (path) => ({ json: whole.json, path: pathInWhole(file, path) }),
  };
  const file = { json, chat, variant, addsSystem: !hadSystem && systemMessage(chat) !== undefined };
  wholeFiles.set(json, whole);
  return file;
}

/** The file that a variant's was made from, or else the file itself. */
export function wholeFileOf(file: ChatFile): ChatFile {
  return wholeFiles.get(file.json) ?? file;
}

/** Where a value of a variant's file is written in the whole one. */
export function pathInWhole({ chat, variant, addsSystem }: VariantFile, [key, ...rest]: Path): Path {
  if (key === undefined) return variant.path;
  const isMessages = MESSAGE_KEYS.includes(String(key));
  const [index, member, ...inner] = rest;
  if (isMessages && index !== undefined && (variant.keys.get('system') ?? null) !== null) {
    const isSystem = Number(index) === systemMessage(chat)!.index && (addsSystem || member === 'content');
    if (isSystem) return [...variant.path, 'system', ...inner];
    if (addsSystem) rest[0] = Number(index) - 1;
  }
  const own = (isMessages ? MESSAGE_KEYS : [String(key)]).find(
    (one) => variant.keys.has(one) && !NOT_REPLACED.includes(one),
  );
  return own === undefined ? [key, ...rest] : [...variant.path, own, ...rest];
}

import { ownFileOf } from '../chat/joined';
import { idsUnder, wasAnsweredByUser } from '../chat/progress';
import type { ChatFile } from '../chat/read';
import type { Chat, ChatDocument, Message, ToolCall } from '../chat/types';
import { parseTags } from '../citations/tags';
import { fingerprint } from '../common/fingerprint';
import { addToGroup } from '../common/groups';
import { memoize } from '../common/memo';
import { ok, problem, type Problem, type Result } from '../common/result';
import { insertItems, setValue, type TextEdit } from '../json/edit';
import { parseDocument } from '../json/parse';
import { toPointer, valueAt, type Path } from '../json/path';
import { isObject, type Json } from '../json/value';
import { followIndex } from './follow-index';
import { messageAt } from './layout';
import type { EditForm } from './protocol';
import { sharedAt } from './shared';
import { editableText } from './turn';

// A form edits a message or a document as plain text. The page keeps it for as long as the user likes, so it carries
// enough to find its subject again in any later version of the chat.

interface Field {
  path: Path;
  label: string;
  value: Json;
}

/** A message or a document. */
interface Subject {
  path: Path;
  role?: Message['role'];
  fields: Field[];
}

const KEY_LENGTH = 10;
const NUMBERED_TAG = /<\/co: [^<>]*>/g;

const SUBJECTS = {
  messages: memoize((chat: Chat): Subject[] =>
    chat.messages.map((one) => ({ path: one.path, role: one.role, fields: messageFields(one) })),
  ),
  documents: memoize((chat: Chat): Subject[] =>
    chat.documents.map((one) => ({ path: one.path, fields: documentFields(chat, one) })),
  ),
};

/** The same for the same words, also after their citations have been renumbered. */
const keyOf = memoize(({ role, fields }: Subject): string => {
  const texts = fields.map(({ value }) => parseTags(editableText(value)).text);
  return fingerprint(JSON.stringify([role, texts])).slice(0, KEY_LENGTH);
});

/** The empty path is for a system prompt that the chat does not have yet. */
export function openForm(chat: Chat, path: Path): EditForm | undefined {
  const common = { id: crypto.randomUUID(), pointer: toPointer(path), hasChanged: false };
  if (path.length === 0) return { ...common, fields: [{ label: 'content', text: '' }], anchor: undefined };
  const list = messageAt(chat, path) ? 'messages' : 'documents';
  const subjects = SUBJECTS[list](chat);
  const index = subjects.findIndex((one) => toPointer(one.path) === common.pointer);
  const fields = subjects[index]?.fields.map(({ label, value }) => ({ label, text: editableText(value) }));
  return fields && { ...common, fields, anchor: { list, index, keys: subjects.map(keyOf) } };
}

/** The form as it stands in another version of the chat. */
export function followForm(chat: Chat, form: EditForm): EditForm {
  const { anchor, fields } = form;
  if (!anchor) return form;
  const subjects = SUBJECTS[anchor.list](chat);
  // Reading every message of a long chat takes a while, and usually nothing near the form has changed.
  const isInPlace =
    subjects.length === anchor.keys.length &&
    [-1, 0, 1]
      .map((step) => anchor.index + step)
      .every((at) => !subjects[at] || keyOf(subjects[at]) === anchor.keys[at]);
  const keys = isInPlace ? anchor.keys : subjects.map(keyOf);
  const index = followIndex(anchor.keys, anchor.index, keys) ?? -1;
  const found = subjects[index];
  // Once its subject has gone, only the same words bring it back, as Undo does. A new message in that place is a stranger.
  const isStranger = form.pointer === null && keys[index] !== anchor.keys[anchor.index];
  if (!found || isStranger || labelsOf(found.fields) !== labelsOf(fields)) return { ...form, pointer: null };
  const hasChanged = found.fields.some(
    ({ value }, i) => unnumbered(editableText(value)) !== unnumbered(fields[i]!.text),
  );
  return { ...form, pointer: toPointer(found.path), hasChanged, anchor: { ...anchor, index, keys } };
}

export type FormResult = Result<TextEdit[], Problem<'changed' | 'empty'> | (Problem<'syntax'> & { label: string })>;

/**
 * `shown` is the form as the user last saw it. Only the fields that were typed in are written, and what was not a string
 * must still be JSON.
 */
export function saveForm(file: ChatFile, shown: EditForm, texts: string[]): FormResult {
  const { json, chat, loaded } = file;
  const { anchor, pointer, hasChanged } = followForm(chat, shown);
  if (!anchor) {
    const messages = texts[0]?.trim() ? [{ role: 'system', content: texts[0] }] : [];
    const own = ownFileOf(file);
    return ok(insertItems(own.json, own.chat.messagesPath, messages, 0));
  }
  const changed = problem('changed', 'The value is no longer the one that the form shows.');
  if (pointer === null || (hasChanged && !shown.hasChanged)) return changed;
  const { fields, role } = SUBJECTS[anchor.list](chat)[anchor.index]!;
  if (loaded && fields.some(({ path }) => sharedAt(loaded, path))) return changed;
  if (role === 'user' && texts.every((text) => text.trim() === '')) return problem('empty', 'The question is empty.');
  const edits: TextEdit[] = [];
  for (const [i, { path, label, value }] of fields.entries()) {
    const [text = '', original] = [texts[i], shown.fields[i]!.text];
    // A text box gives every line end as LF.
    if (text === original || text === original.replace(/\r\n?/g, '\n')) continue;
    if (typeof value === 'string') {
      edits.push(...setValue(json, path, renumbered(text, original, value)));
      continue;
    }
    const parsed = parseDocument(text);
    if (parsed.problems[0]) return { ...problem('syntax', parsed.problems[0].message), label };
    edits.push(...setValue(json, path, parsed.value ?? null));
  }
  const call = anchor.list === 'messages' && edits.length > 0 ? chat.messages[anchor.index]!.answers : undefined;
  return ok(call ? [...markAsAnswered(file, call), ...edits] : edits);
}

/** The tool's handler will not give an edited result again, so Save as Test must know to mock it. */
function markAsAnswered({ json, loaded }: ChatFile, call: ToolCall): TextEdit[] {
  const { id, message } = call;
  if (id === undefined || wasAnsweredByUser(call) || (loaded && sharedAt(loaded, message.path))) return [];
  return setValue(json, [...message.path, 'meta', 'answered'], [...idsUnder(message, 'answered'), id]);
}

function unnumbered(text: string): string {
  return text.replace(NUMBERED_TAG, '</co>');
}

/** Deleting an earlier call renumbers the citations in the file, and those in the typed text must follow. */
function renumbered(typed: string, original: string, now: string): string {
  if (unnumbered(original) !== unnumbered(now)) return typed;
  const tagsNow = now.match(NUMBERED_TAG) ?? [];
  const successors = new Map<string, string[]>();
  original.match(NUMBERED_TAG)?.forEach((tag, i) => addToGroup(successors, tag, tagsNow[i]!));
  return typed.replace(NUMBERED_TAG, (tag) => {
    const tags = successors.get(tag) ?? [tag];
    return tags.length > 1 ? tags.shift()! : tags[0]!;
  });
}

function labelsOf(fields: { label: string }[]): string {
  return JSON.stringify(fields.map(({ label }) => label));
}

function messageFields({ path, passages, content, role }: Message): Field[] {
  const fields = passages.map(({ path, kind, text }) => ({ path, label: kind, value: text }));
  if (passages.some(({ kind }) => kind === 'content')) return fields;
  const value = role === 'tool' && content === null ? null : (content ?? '');
  return [...fields, { path: [...path, 'content'], label: 'content', value }];
}

function documentFields(chat: Chat, { path: outer, value }: ChatDocument): Field[] {
  const path = valueAt(chat.root, outer) === value ? outer : [...outer, 'data'];
  if (!isObject(value) || value.size === 0) return [{ path, label: 'text', value }];
  return [...value].map(([label, member]) => ({ path: [...path, label], label, value: member }));
}

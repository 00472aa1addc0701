import { ownFileOf } from '../chat/joined';
import type { ChatFile } from '../chat/read';
import type { Chat, ChatDocument, Message } from '../chat/types';
import { ok, problem, type Problem, type Result } from '../common/result';
import { isEqual } from '../json/compare';
import { insertItems, setValue, type TextEdit } from '../json/edit';
import { parseDocument } from '../json/parse';
import { toPointer, valueAt, type Path } from '../json/path';
import { isObject, type Json } from '../json/value';
import { messageAt } from './layout';
import type { EditForm } from './protocol';
import { sharedAt } from './shared';
import { editableText } from './turn';

/** A message or a document, opened for editing as plain text. */
export interface Form {
  /** Empty for a system prompt that the chat does not have yet. */
  path: Path;
  /** What was there when the form opened. */
  original: Json | undefined;
  fields: { path: Path; label: string; value: Json }[];
}

export const NEW_SYSTEM_PROMPT: Form = {
  path: [],
  original: undefined,
  fields: [{ path: [], label: 'content', value: '' }],
};

export function formFor(chat: Chat, path: Path): Form | undefined {
  const document = path[0] === 'documents' ? chat.documents[Number(path[1])] : undefined;
  if (document) return { path, original: valueAt(chat.root, path), fields: documentFields(chat, document) };
  const message = messageAt(chat, path);
  return message && { path, original: message.raw, fields: messageFields(message) };
}

export function formView({ path, fields }: Form): EditForm {
  return { pointer: toPointer(path), fields: fields.map(({ label, value }) => ({ label, text: editableText(value) })) };
}

export type FormResult = Result<TextEdit[], Problem<'changed'> | (Problem<'syntax'> & { label: string })>;

/** Only the fields whose text differs are written. What was not a string must still be JSON. */
export function saveForm(file: ChatFile, form: Form, texts: string[]): FormResult {
  const { json, loaded } = file;
  if (form === NEW_SYSTEM_PROMPT) {
    const messages = texts[0]?.trim() ? [{ role: 'system', content: texts[0] }] : [];
    const own = ownFileOf(file);
    return ok(insertItems(own.json, own.chat.messagesPath, messages, 0));
  }
  const isShared = loaded && form.fields.some(({ path }) => sharedAt(loaded, path));
  if (isShared || !isEqual(valueAt(json.value, form.path), form.original)) {
    return problem('changed', 'The value is no longer the one that the form was opened on.');
  }
  const edits: TextEdit[] = [];
  for (const [i, { path, label, value }] of form.fields.entries()) {
    const text = texts[i] ?? '';
    // A text box gives every line end as LF.
    if (text === editableText(value).replace(/\r\n?/g, '\n')) continue;
    const parsed = typeof value === 'string' ? undefined : parseDocument(text);
    if (parsed?.problems[0]) return { ...problem('syntax', parsed.problems[0].message), label };
    edits.push(...setValue(json, path, parsed ? (parsed.value ?? null) : text));
  }
  return ok(edits);
}

function messageFields({ path, passages, content, role }: Message): Form['fields'] {
  const fields = passages.map(({ path, kind, text }) => ({ path, label: kind, value: text }));
  if (passages.some(({ kind }) => kind === 'content')) return fields;
  const value = role === 'tool' && content === null ? null : (content ?? '');
  return [...fields, { path: [...path, 'content'], label: 'content', value }];
}

function documentFields(chat: Chat, { path: outer, value }: ChatDocument): Form['fields'] {
  const path = valueAt(chat.root, outer) === value ? outer : [...outer, 'data'];
  if (!isObject(value) || value.size === 0) return [{ path, label: 'text', value }];
  return [...value].map(([label, member]) => ({ path: [...path, label], label, value: member }));
}

// Moves the prompt and tools that several chats of a folder repeat into one base, which they then extend.
import path from 'node:path';
import { afterSteps, type EditStep } from '../chat/edit';
import { hasQuestion } from '../chat/progress';
import { readChatFile, type ChatFile } from '../chat/read';
import type { Chat } from '../chat/types';
import { addToGroup } from '../common/groups';
import { ok, problem, type Result } from '../common/result';
import { dialogueOf, systemMessagesOf } from '../convert/conversations';
import { readTextFile } from '../files/text-file';
import { changeFile, createFile } from '../files/write';
import { removeValue } from '../json/edit';
import { printJson, printPretty } from '../json/print';
import { toJsonObject, type JsonObject } from '../json/value';
import { nameBase } from '../language/extract';
import { ChatLoader } from '../load/loader';
import { CaptureFolder } from './folder';

export interface SharedBase {
  path: string;
  /** Those that now extend it. */
  chats: string[];
}

export interface Extracted {
  bases: SharedBase[];
  /** Why a file that repeats the others was left as it is. */
  problems: string[];
}

/** The endpoint goes along, so that the base's tools are checked by its rules. */
const SHARED_KEYS = ['endpoint', 'tools'];

/** The text of the base that this chat could extend, if it has a prompt or tools. */
export function baseTextOf(chat: Chat): string | undefined {
  const messages = systemMessagesOf(chat);
  if (messages.length === 0 && chat.tools.length === 0) return undefined;
  const [endpoint, tools] = SHARED_KEYS.map((key) => chat.root.get(key));
  return `${printPretty(toJsonObject({ endpoint, messages, tools }))}\n`;
}

/** A base from an earlier time is used again if it is among `files`. */
export async function extractBases(files: string[]): Promise<Extracted> {
  const extracted: Extracted = { bases: [], problems: [] };
  const repeating = new Map<string, string[]>();
  const existing = new Map<string, string>();
  for (const file of files) {
    const { chat, json } = readChatFile(await readTextFile(file).catch(() => ''));
    const canExtend = json.problems.length === 0 && chat.messagesPath[0] === 'messages' && !chat.root.has('extends');
    const text = canExtend ? baseTextOf(chat) : undefined;
    if (text === undefined) continue;
    // Paths in a chat are relative to its folder, so only the chats of one folder can share a base.
    const key = `${path.dirname(file)}\0${text}`;
    if (hasQuestion(chat) || dialogueOf(chat).length > 0) addToGroup(repeating, key, file);
    else if ([...chat.root.keys()].every((name) => [...SHARED_KEYS, 'messages'].includes(name)))
      existing.set(key, file);
  }

  for (const [key, chats] of repeating) {
    if (chats.length < 2 && !existing.has(key)) continue;
    const [folder, text] = key.split('\0') as [string, string];
    const base: SharedBase = { path: existing.get(key) ?? new CaptureFolder(folder).freePath('base'), chats: [] };
    const created = existing.has(key) ? ok(undefined) : await createFile(base.path, text);
    if (!created.ok) {
      extracted.problems.push(created.message);
      continue;
    }
    for (const file of chats) {
      const changed = await extendBase(file, base.path, text);
      if (changed.ok) base.chats.push(file);
      else extracted.problems.push(changed.message);
    }
    extracted.bases.push(base);
  }
  return extracted;
}

/** The file is written only if, loaded with its base, it is the very chat that it was. So its recordings stay valid. */
async function extendBase(file: string, base: string, baseText: string): Promise<Result<unknown>> {
  const changed = await changeFile(file, async () => {
    const before = readChatFile(await readTextFile(file));
    if (before.json.problems.length > 0 || baseTextOf(before.chat) !== baseText) return undefined;
    const steps: EditStep[] = [
      ...SHARED_KEYS.filter((key) => before.chat.root.has(key)).map((key) => without([key], 1)),
      without(['messages', 0], systemMessagesOf(before.chat).length),
      nameBase(path.basename(base)),
    ];
    const after = afterSteps(before, steps);
    const [was, is] = [await meaningOf(file, before), await meaningOf(file, after)];
    return was !== undefined && was === is ? after.json.text : undefined;
  });
  if (!changed.ok || changed.value !== undefined) return changed;
  return problem('differs', `${file} was left as it is, since it could not be shown to mean the same with a base.`);
}

function without(at: (string | number)[], count: number): EditStep {
  return ({ json }) => (count > 0 ? removeValue(json, at, count) : []);
}

/**
 * The loaded chat as text, to compare it before and after the move. Key order counts, except among the keys that are
 * moved.
 */
async function meaningOf(file: string, own: ChatFile): Promise<string | undefined> {
  const folder = path.resolve(path.dirname(file));
  const access = { scope: { folder, roots: [folder, process.cwd()] }, approve: () => Promise.resolve(false) };
  const { chat, problems } = await new ChatLoader().load(file, own, access);
  const moved = [...SHARED_KEYS, 'messages'];
  const rest: JsonObject = new Map([...chat.root].filter(([key]) => !moved.includes(key) && key !== 'extends'));
  return problems.length > 0 ? undefined : printJson([...moved.map((key) => chat.root.get(key) ?? null), rest]);
}

// The thread's side of the buttons under an answer. The host keeps the endpoints and the handlers, and is called back.
import { ownEdits } from '../chat/edit';
import { joinedFile } from '../chat/joined';
import type { LoadedChat } from '../chat/loaded';
import type { Chat, Message } from '../chat/types';
import { citableClaims, editsToAddCitations } from '../citations/add-citations';
import { keyOfClaim, verdictOn, type KeptVerdict } from '../citations/verdicts';
import { ok, type Result } from '../common/result';
import type { TextEdit } from '../json/edit';
import { fromPointer } from '../json/path';
import { dropLapsed, judgeClaims } from '../judge/claims';
import type { Judge } from '../judge/judge';
import type { OpenChats, Snapshot } from '../language/open-chats';
import { Recording } from '../recording/recording';
import { checkedClaims, isDoubted } from './claims';
import { messageAt } from './layout';
import { sharedAt } from './shared';
import { claimId } from './source';

function answerAt(chat: Chat, pointer: string): Message | undefined {
  const message = messageAt(chat, fromPointer(pointer));
  return message?.role === 'assistant' ? message : undefined;
}

export interface JudgeJob {
  snapshot: Snapshot;
  /** The answer's. */
  pointer: string;
  /** The `name` from `judgeSettings`. */
  judgeName: string;
  /** Names this job in the calls back to the editor. */
  id: number;
}

/** Gives the number of new verdicts. Each is saved in the recording as it arrives, so that Stop loses none. */
export async function judgeAnswer(
  chats: OpenChats,
  { snapshot, pointer, judgeName, id }: JudgeJob,
): Promise<Result<number>> {
  const { chat } = await chats.load(snapshot);
  const answer = answerAt(chat, pointer);
  const recording = snapshot.uri.startsWith('file:') ? await Recording.beside(snapshot.path) : ok(undefined);
  if (!recording.ok) return recording;
  const kept = recording.value?.verdicts.entries ?? new Map<string, KeptVerdict>();
  for (const [key, verdict] of snapshot.notes?.verdicts ?? []) kept.set(key, verdict);
  dropLapsed(chat, kept);
  let saved: Result<unknown> | undefined;
  const judge: Judge = (question) =>
    chats.editor.askJudge(id, { ...question, data: question.data(), brief: question.brief?.() });
  const judged = await judgeClaims(answer ? checkedClaims(chat, answer) : [], {
    judge,
    judgeName,
    kept,
    // The editor answers a question with a problem once the user has stopped, which ends the loop.
    signal: new AbortController().signal,
    async onProgress(progress) {
      saved = await recording.value?.save();
      await chats.editor.judgeProgressed(id, progress, saved?.ok ? undefined : kept);
    },
  });
  return judged.ok && saved && !saved.ok ? saved : judged;
}

/** The edits of Add Citations, and how many sentences they cite. */
export async function citationsToAdd(
  chats: OpenChats,
  snapshot: Snapshot,
  pointer: string,
): Promise<{ edits: TextEdit[]; count: number }> {
  const loaded = await chats.load(snapshot);
  const answer = answerAt(loaded.chat, pointer);
  if (!answer || !isOwn(loaded, answer)) return { edits: [], count: 0 };
  const { verdicts } = await chats.notesOn(snapshot);
  const file = joinedFile(loaded);
  const edits = ownEdits(file, editsToAddCitations(file, answer, verdicts));
  return { edits, count: citableClaims(file, answer, verdicts).length };
}

function isOwn(loaded: LoadedChat, { path }: Message): boolean {
  return !sharedAt(loaded, [...path, 'content']);
}

/** The id of each claim of an answer that is in doubt, with the key that a note on it is kept under. */
export async function doubtedClaims(
  chats: OpenChats,
  snapshot: Snapshot,
  pointer: string,
): Promise<{ id: string; key: string }[]> {
  const { chat } = await chats.load(snapshot);
  const { verdicts } = await chats.notesOn(snapshot);
  const answer = answerAt(chat, pointer);
  return (answer ? checkedClaims(chat, answer) : [])
    .filter((claim) => isDoubted(verdictOn(claim, verdicts).support))
    .map((claim) => ({ id: claimId(claim), key: keyOfClaim(claim) }));
}

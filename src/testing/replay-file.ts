import { basename } from 'node:path';
import type { Chat } from '../chat/types';
import { ok, problem, type Result } from '../common/result';
import type { Failure } from '../endpoints/types';
import type { Handlers } from '../handlers/types';
import { isEqual } from '../json/compare';
import type { RunOptions } from '../run/types';
import { testsOf, type ChatTest } from './cases';
import { HOW_TO_RECORD, Recording } from '../recording/recording';
import { describeTake, replayingEndpoint, replayingHandlers, type ReplaySetup } from './replay';

export interface Replay extends Pick<RunOptions, 'endpoint' | 'handlers'> {
  /** Says that it is a replay, and of what. */
  note: string;
}

/** What a run of the file itself needs to take the model's side from the recording beside it. */
export async function replayOf(
  chatPath: string,
  chat: Chat,
  setup: ReplaySetup,
  handlers: Handlers,
  picked?: ChatTest,
): Promise<Result<Replay, Failure>> {
  const recording = await Recording.beside(chatPath);
  if (!recording.ok) return problem('stale', recording.message);
  const { path } = recording.value;
  const test = picked && recording.value.has(picked.name) ? picked : testLike(chat);
  const found = test ? recording.value.get(test.name) : ok(undefined);
  if (!found.ok) return problem('stale', found.message);
  const take = found.value;
  if (!take) return problem('stale', `Nothing is recorded for this chat in ${path}. Record it ${HOW_TO_RECORD}.`);
  return ok({
    endpoint: (now) => Promise.resolve(replayingEndpoint(now, take, setup)),
    handlers: replayingHandlers(handlers, take),
    note: `The model's side is replayed from ${basename(path)} (${describeTake(take)}).`,
  });
}

/** The test that sends what a run of the chat itself does. */
function testLike(chat: Chat): ChatTest | undefined {
  const question = chat.messages.findLast(({ role }) => role === 'user')?.content;
  const tests = testsOf(chat).filter((one) => !one.case || one.turns.some(({ user }) => isEqual(user, question)));
  // A run has no variant, so it sends what a variant that changes nothing does.
  const isUnchanged = ({ base }: ChatTest): boolean =>
    [...base.root].every(([key, value]) => isEqual(value, chat.root.get(key)));
  return tests.find(isUnchanged) ?? tests[0];
}

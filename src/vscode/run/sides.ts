import * as vscode from 'vscode';
import type { Chat } from '../../chat/types';
import { ok, type Result } from '../../common/result';
import type { Endpoint, Failure } from '../../endpoints/types';
import type { Handlers } from '../../handlers/types';
import type { RunOptions } from '../../run/types';
import type { Replay } from '../../testing/replay-file';
import { isReplayedExample } from '../files/example-copies';
import { templateAccess, templateAccessForRun } from '../prompt/access';
import type { Services } from '../services';
import { hasRecording } from './replay';

type Sides = Pick<RunOptions, 'endpoint' | 'handlers'> & { note?: string };

/** What gives a run its replies and results: the real endpoint and handlers, or the file's recording. */
export async function sidesFor(
  services: Services,
  uri: vscode.Uri,
  chat: Chat,
  handlers: Handlers,
  replay = isReplayedExample(services.context, uri),
): Promise<Result<Sides, Failure>> {
  const { endpoints } = services;
  const recorded = async (): Promise<Result<Replay, Failure>> => {
    const { replayOf } = await import('../../testing/replay-file');
    const setup = { choice: { definitions: endpoints.definitions }, templates: templateAccess(services, uri) };
    return replayOf(uri.fsPath, chat, setup, handlers);
  };
  if (replay) return recorded();
  const endpoint: Sides['endpoint'] = async (now) => {
    const live = await endpoints.connect(now, { templates: await templateAccessForRun(services, uri) });
    if (live.ok || !hasRecording(uri) || !(await hasNothingSetUp(services, now, live))) return live;
    const take = await recorded();
    if (!take.ok) return live;
    const replayed = await take.value.endpoint(now);
    return replayed.ok ? ok(standingIn(replayed.value, take.value.note, live)) : live;
  };
  return ok({ endpoint, handlers });
}

/** Someone who has an endpoint or a key of their own means a live run, and is told what it lacks. */
async function hasNothingSetUp({ endpoints }: Services, chat: Chat, { kind }: Failure): Promise<boolean> {
  if (endpoints.defaultName !== undefined) return false;
  if (chat.endpoint === undefined) return true;
  return kind === 'key' && endpoints.definitions.size === 0 && (await endpoints.keys.list()).length === 0;
}

/** The user did not ask for a replay. So if the recording does not fit, the error says why the run could not be live. */
function standingIn(replayed: Endpoint, note: string, whyNotLive: Failure): Endpoint {
  const message = `${vscode.l10n.t('No endpoint is set up yet.')} ${note}`;
  return {
    name: replayed.name,
    async *send(chat, signal) {
      for await (const event of replayed.send(chat, signal)) {
        if (event.type === 'reply') yield { type: 'note', message };
        yield event.type === 'failure' && event.failure.kind === 'stale' ? { ...event, failure: whyNotLive } : event;
      }
    },
  };
}

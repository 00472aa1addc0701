// The parts of `chatfile citations` that need a model or a handler. A plain listing does not load them.
import type { Chat } from '../../chat/types';
import type { Claim } from '../../citations/claims';
import { ok, type Result } from '../../common/result';
import { folderSearchOf, traceRetrieval } from '../../handlers/retrieval';
import { dropLapsed, judgeClaims } from '../../judge/claims';
import { judgeSettings } from '../../judge/settings';
import { keyVariables } from '../../profiles/target';
import type { Recording } from '../../recording/recording';
import { liveJudge } from '../../testing/judges';
import { orUsageError } from '../exit';
import { cliFetch } from '../fetch';
import { ProgressBar } from '../progress-bar';
import { interruptSignal } from '../terminal';
import { withHosts } from '../test/host';
import type { HostFlags } from '../test/judge-options';
import { approverFor, openHandlers } from '../trust';
import type { CheckedClaim } from './report';

/** Each verdict is saved as it arrives, so that Ctrl-C or a failure loses none that was paid for. */
export async function askJudge(
  file: string,
  chat: Chat,
  claims: Claim[],
  recording: Recording,
  flags: HostFlags,
): Promise<Result<number>> {
  const signal = interruptSignal();
  const bar = process.stderr.isTTY ? new ProgressBar() : undefined;
  const kept = recording.verdicts.entries;
  let outcome: Result<number> = ok(0);
  dropLapsed(chat, kept);
  await withHosts(flags, signal, async (hostFor) => {
    const host = hostFor(file);
    const judgeName = judgeSettings(chat, host.setup.choice, host.setup.judge).name;
    const onProgress = async ({ done, total }: { done: number; total: number }): Promise<void> => {
      if (done < total) bar?.update(done / total, `Asking the judge about claim ${done + 1} of ${total}`);
      if (done === 0 && total > 0 && !bar)
        console.error(`Asking the judge about ${total} ${total === 1 ? 'claim' : 'claims'}.`);
      orUsageError(await recording.save());
    };
    outcome = await judgeClaims(claims, { judge: liveJudge(chat, host), judgeName, kept, signal, onProgress });
  }).finally(() => bar?.clear());
  return outcome;
}

/** Gives each doubted claim its `retrieval`. A folder that cannot be searched leaves them without. */
export async function addRetrievals(
  file: string,
  chat: Chat,
  checked: CheckedClaim[],
  flags: HostFlags,
): Promise<void> {
  const doubted = checked.filter(({ support }) => support === 'unsupported' || support === 'unmatched');
  if (doubted.length === 0) return;
  const { signal } = new AbortController();
  const open = openHandlers({ keyVariables: keyVariables(undefined), fetch: cliFetch });
  try {
    const search = await folderSearchOf(chat, { handlers: open.forFile(file), approve: approverFor(flags), signal });
    if (!search) return;
    for (const one of doubted) {
      const traced = await traceRetrieval(one.claim, search);
      if (!traced.ok) return console.error(traced.message);
      one.retrieval = traced.value;
    }
  } finally {
    await open.dispose();
  }
}

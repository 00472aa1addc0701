import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { PageCommand } from '../../view/protocol';
import type { RunView } from '../../view/types';
import { Passage } from '../answer/answer';
import { Button, Fold, Icon, Notice } from '../controls';
import { GrowingMarkdown } from '../markdown/markdown';
import { CallLine } from './call';
import { ChatContext, useChat } from './context';
import { PROSE_KINDS } from './model';
import { TurnHead } from './turn';

/** A call's arguments may be a whole file, and only their end is news. */
const SHOWN_ARGUMENTS = 2000;

/** The reply that is arriving, or what had arrived when the run ended. Nothing else is drawn again for a token. */
export function PartialReply(): VNode | null {
  const stream = useChat(({ stream }) => stream);
  const running = useChat(({ run }) => run?.running === true);
  if (!stream) return null;
  const latest = stream.calls.length > 0 ? undefined : PROSE_KINDS.findLast((kind) => stream.prose[kind]);
  return (
    <article class="turn assistant partial" aria-label={t('Unfinished reply')} aria-busy={running}>
      <TurnHead role="assistant">
        {!running && <span class="muted clipped">{t('unfinished, not saved')}</span>}
      </TurnHead>
      <div class="turn-body">
        {PROSE_KINDS.map((kind) => {
          const cutter = stream.prose[kind];
          return (
            cutter && (
              <Passage key={kind} kind={kind} open={kind === latest}>
                <GrowingMarkdown cutter={cutter} />
              </Passage>
            )
          );
        })}
      </div>
      {stream.calls.map((call, i) => (
        <Fold
          key={i}
          class="card call"
          summary={<CallLine name={call.name} state={running ? 'arriving' : 'cut'} />}
          open
        >
          {() => (
            <pre class="card-part arguments">
              {call.arguments.length > SHOWN_ARGUMENTS && '…'}
              {call.arguments.slice(-SHOWN_ARGUMENTS)}
            </pre>
          )}
        </Fold>
      ))}
    </article>
  );
}

export function RunStatus(): VNode {
  const run = useChat(({ run }) => run);
  const isBusy = run?.running && !run.question;
  return (
    <div class="run-status">
      <div role="status">
        {isBusy && (
          <div class="working muted">
            <Icon icon="loading" spin />
            <span>{run.waiting ?? t('Working…')}</span>
          </div>
        )}
        {run?.question && <span class="unseen">{t('A call is waiting for you.')}</span>}
        {run && !run.running && !run.failure && <span class="unseen">{t('The run has ended.')}</span>}
      </div>
      {run?.failure && <Failure failure={run.failure} />}
      {run?.notes.map((note) => (
        <div class="note muted">
          <Icon icon="info" />
          <span>{note}</span>
        </div>
      ))}
    </div>
  );
}

function Failure({ failure: { kind, message } }: { failure: NonNullable<RunView['failure']> }): VNode {
  const { post } = useContext(ChatContext);
  const offer = (command: PageCommand, label: string): VNode => (
    <Button onClick={() => post({ type: 'command', command })}>{label}</Button>
  );
  const isStop = kind === 'stopped';
  const actions = (
    <>
      {/* Finished steps are in the file, so running again carries on from them. */}
      <Button kind={isStop ? 'secondary' : 'primary'} icon="refresh" onClick={() => post({ type: 'run' })}>
        {t('Retry')}
      </Button>
      {kind === 'key' && offer('setApiKey', t('Set API Key'))}
      {['setup', 'unreachable', 'refused', 'stale'].includes(kind) && offer('selectEndpoint', t('Select Endpoint'))}
    </>
  );
  return (
    <Notice kind={isStop ? 'info' : 'error'} actions={actions}>
      {message}
    </Notice>
  );
}

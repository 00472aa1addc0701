import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { PageCommand } from '../../view/protocol';
import type { RunView } from '../../view/types';
import { Button, Icon, Note, Notice } from '../controls';
import { ChatContext, useChat } from './context';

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
        <Note>{note}</Note>
      ))}
    </div>
  );
}

function Failure({ failure: { kind, message, isOutdated } }: { failure: NonNullable<RunView['failure']> }): VNode {
  const { post } = useContext(ChatContext);
  const offer = (command: PageCommand, label: string): VNode => (
    <Button onClick={() => post({ type: 'command', command })}>{label}</Button>
  );
  const isStop = kind === 'stopped';
  // Finished steps are in the file, so running again carries on from them.
  const retry = (
    <Button kind={isStop ? 'secondary' : 'primary'} icon="refresh" onClick={() => post({ type: 'run' })}>
      {t('Retry')}
    </Button>
  );
  if (isOutdated) {
    return (
      <Notice kind="info" actions={retry}>
        {t('The chat or its settings have changed since the last run failed.')}
      </Notice>
    );
  }
  const actions = (
    <>
      {retry}
      {kind === 'key' && offer('setApiKey', t('Set API Key'))}
      {kind === 'key' && offer('useEmbeddedModel', t('Use the Embedded Model'))}
      {['setup', 'unreachable', 'refused', 'stale'].includes(kind) && offer('selectEndpoint', t('Select Endpoint'))}
    </>
  );
  return (
    <Notice kind={isStop ? 'info' : 'error'} actions={actions}>
      {message}
    </Notice>
  );
}

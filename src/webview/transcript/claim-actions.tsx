import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { AnswerCommand, PageCommand } from '../../view/protocol';
import type { CheckView, TurnView } from '../../view/types';
import { Button, Icon, Notice } from '../controls';
import { formatCount } from '../figures';
import { ChatContext, useChat } from './context';

/** What can be done about an answer's claims, or the progress of doing it. */
export function ClaimActions({ turn: { pointer, verdicts, shared } }: { turn: TurnView }): VNode | null {
  const { post } = useContext(ChatContext);
  const check = useChat(({ check }) => check);
  if (!verdicts) return null;
  const own = check?.pointer === pointer ? check : undefined;
  if (own && !own.failure) return <Progress check={own} />;
  const offer = (command: AnswerCommand, icon: string, label: string, title: string): VNode => (
    <Button
      kind="link"
      {...{ icon, title }}
      disabled={Boolean(check && !check.failure)}
      onClick={() => post({ type: 'answer-command', command, pointer })}
    >
      {label}
    </Button>
  );
  const { forJudge, citable, canTrace } = verdicts;
  return (
    <>
      {forJudge > 0 &&
        offer(
          'judgeAnswer',
          'law',
          t('Ask the Judge ({0})', formatCount(forJudge)),
          t('Sends each claim that words cannot settle, with its passages, to the judge model'),
        )}
      {citable > 0 &&
        !shared &&
        offer(
          'addCitations',
          'quote',
          t('Add Citations ({0})', formatCount(citable)),
          t('Cites the uncited sentences that are supported'),
        )}
      {canTrace &&
        offer(
          'checkRetrieval',
          'search',
          t('Check Retrieval'),
          t('Searches the folder, to tell whether the passage for a doubted claim was ignored, missed or is nowhere'),
        )}
      {own?.failure && <Failure failure={own.failure} isJudge={own.kind === 'judge'} />}
    </>
  );
}

function Progress({ check: { kind, done, total } }: { check: CheckView }): VNode {
  const { post } = useContext(ChatContext);
  return (
    <>
      <span class="muted" role="status">
        <Icon icon="loading" spin />
        {kind === 'judge' ? t('Asking the judge') : t('Searching the folder')}
        {total > 0 && ` · ${t('{0} of {1} done', formatCount(done), formatCount(total))}`}
      </span>
      <Button kind="link" icon="debug-stop" onClick={() => post({ type: 'stop-check' })}>
        {t('Stop')}
      </Button>
    </>
  );
}

interface FailureProps {
  failure: NonNullable<CheckView['failure']>;
  /** A search of the folder uses no endpoint, so another would not help it. */
  isJudge: boolean;
}

function Failure({ failure: { kind, message }, isJudge }: FailureProps): VNode {
  const { post } = useContext(ChatContext);
  const offer = (command: PageCommand, label: string): VNode => (
    <Button onClick={() => post({ type: 'command', command })}>{label}</Button>
  );
  const actions = (
    <>
      {kind === 'key' && offer('setApiKey', t('Set API Key'))}
      {isJudge && ['setup', 'unreachable'].includes(kind) && offer('selectEndpoint', t('Select Endpoint'))}
      <Button onClick={() => post({ type: 'stop-check' })}>{t('Dismiss')}</Button>
    </>
  );
  return (
    <Notice kind="error" actions={actions}>
      {message}
    </Notice>
  );
}

import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { PromptAction, PromptProblem, PromptSummary } from '../../view/prompt/types';
import { Button, Note, Notice } from '../controls';

interface Props {
  summary: PromptSummary;
  act: (action: PromptAction) => () => void;
  setAsWritten: (on: boolean) => void;
}

/** What the reader must know to trust the prompt, or why there is none. */
export function PromptNotices({ summary, act, setAsWritten }: Props): VNode {
  const { problem, tokenizerProblem, template, endpoint, asWritten, unsetTokens } = summary;
  const link = (label: string, onClick: () => void): VNode => (
    <Button kind="link" onClick={onClick}>
      {label}
    </Button>
  );
  if (!summary.hasPrompt)
    return <>{problem && problem.kind !== 'syntax' && <Problem {...{ problem, summary, act }} />}</>;
  return (
    <>
      {tokenizerProblem && <Problem problem={tokenizerProblem} {...{ summary, act }} />}
      <Note>
        {asWritten ? t('The messages as written.') : t('The messages as they would be sent to {0}.', endpoint!)}{' '}
        {endpoint && link(asWritten ? t('Show as Sent') : t('Show as Written'), () => setAsWritten(!asWritten))}
      </Note>
      {template?.guessedFrom && (
        <Note>
          {t('This template is a guess from the model’s name, {0}.', template.guessedFrom)}{' '}
          {link(t('Select Template'), act('select-template'))}
        </Note>
      )}
      {template?.ownModel && (
        <Note>
          {t('The instructions in the first turn are Chatfile’s own words, not Cohere’s.')}{' '}
          {link(t('Load the Model’s Own Template'), act('load-own-template'))}
        </Note>
      )}
      {unsetTokens.length > 0 && (
        <Note icon="warning">
          {t(
            'The template reads {0}, which nothing sets. Name a "tokenizer", or set it in the file.',
            unsetTokens.join(', '),
          )}
        </Note>
      )}
      {summary.hasServer && summary.count?.isEstimate && (
        <Note>
          {t('The tokens are an estimate.')} {link(t('Count with Server'), act('count-with-server'))}
        </Note>
      )}
      {summary.notes.map((note) => (
        <Note>{note}</Note>
      ))}
      <div class="prompt-legend" aria-hidden="true">
        <span class="control">{t('control token')}</span>
        <span class="template">{t('template')}</span>
        <span class="data">{t('your data')}</span>
        <span class="added">{t('added by Chatfile')}</span>
      </div>
    </>
  );
}

function Problem({ problem, summary, act }: { problem: PromptProblem } & Omit<Props, 'setAsWritten'>): VNode {
  const { kind, message } = problem;
  const awaitsClick = kind === 'not-loaded' || kind === 'not-approved';
  const actions = (
    <>
      {awaitsClick && (
        <Button kind="primary" onClick={act('load')}>
          {t('Load')}
        </Button>
      )}
      {kind === 'template' && summary.template?.file && (
        <Button onClick={act('open-template')}>{t('Open Template')}</Button>
      )}
      {!summary.hasPrompt && <Button onClick={act('select-template')}>{t('Select Template')}</Button>}
    </>
  );
  return (
    <Notice kind={awaitsClick || kind === 'unnamed' ? 'info' : 'error'} actions={actions}>
      {message}
    </Notice>
  );
}

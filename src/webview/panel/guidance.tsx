import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { PageCommand } from '../../view/protocol';
import { Button, Icon, Notice } from '../controls';
import { useChat } from '../transcript/context';
import { PanelContext, usePanel } from './model';

/** What follows the last turn: the next thing that the user can do. */
export function Guidance(): VNode | null {
  const panel = useContext(PanelContext);
  const header = usePanel(({ header }) => header);
  const summary = useChat(({ summary }) => summary);
  const isBusy = useChat(({ run, problem }) => Boolean(run?.running || run?.failure || problem));
  if (!header || !summary) return null;
  if (!header.isTrusted)
    return <Notice kind="info">{t('Nothing runs in Restricted Mode. Trust this workspace to chat.')}</Notice>;
  if (summary.next === 'nothing') {
    return header.settings.endpoint === undefined ? <Setup /> : <Welcome isScratch={header.isScratch} />;
  }
  if (isBusy) return null;
  if (summary.next === 'finished') {
    return (
      <div class="next">
        <Button
          kind="link"
          icon="beaker"
          title={t('Keep this run as expectations and mocks')}
          onClick={() => panel.post({ type: 'command', command: 'saveAsTest' })}
        >
          {t('Save as Test')}
        </Button>
      </div>
    );
  }
  return (
    <div class="buttons">
      <Button kind="primary" icon="play" onClick={() => panel.post({ type: 'run' })}>
        {t('Run')}
      </Button>
      <Button icon="debug-step-over" onClick={() => panel.post({ type: 'step' })}>
        {t('Step')}
      </Button>
    </div>
  );
}

function Welcome({ isScratch }: { isScratch: boolean }): VNode {
  return (
    <div class="welcome">
      <Icon icon="comment-discussion" />
      <p class="muted">
        {isScratch
          ? t('Ask anything, or attach files to get cited answers. Save the chat as a file to give it tools.')
          : t('Ask a question. The model gets this file’s tools and documents, and each turn is saved in it.')}
      </p>
    </div>
  );
}

function Setup(): VNode {
  const panel = useContext(PanelContext);
  const way = (command: PageCommand, icon: string, title: string, detail: string): VNode => (
    <button type="button" class="way" onClick={() => panel.post({ type: 'command', command })}>
      <Icon icon={icon} />
      <span>
        <strong>{title}</strong>
        <span class="muted">{detail}</span>
      </span>
    </button>
  );
  return (
    <div class="welcome">
      <Icon icon="comment-discussion" />
      <h2>{t('Choose a model to talk to')}</h2>
      {way('useEmbeddedModel', 'chip', t('Run a model on this machine'), t('No key or server; a 2 GB download'))}
      {way('findLocalServers', 'server', t('Find a local server'), t('Ollama, llama.cpp, vLLM…'))}
      {way('selectEndpoint', 'key', t('Use an API key'), t('OpenAI, Mistral, Cohere…'))}
      {way('openExample', 'play', t('Try an example'), t('Replayed, so it needs no key'))}
    </div>
  );
}

/** Stands where a system prompt would, while the chat has none. */
export function AddSystemPrompt(): VNode | null {
  const panel = useContext(PanelContext);
  const isMissing = useChat(({ summary }) => summary?.canAddSystemPrompt);
  if (!isMissing) return null;
  return (
    <button type="button" class="fold-toggle muted" onClick={() => panel.change('edit', '')}>
      <Icon icon="add" />
      {t('Add a system prompt')}
    </button>
  );
}

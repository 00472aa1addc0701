import './panel.css';
import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useContext, useEffect } from 'preact/hooks';
import type { PanelHeader } from '../../view/protocol';
import { Button, Icon, IconButton, Notice } from '../controls';
import { formatCost } from '../figures';
import { ChatContext, EditingContext, useChat } from '../transcript/context';
import { Transcript } from '../transcript/transcript';
import { Composer, Settings } from './composer';
import { EDITING } from './editing';
import { Editable, StrayForms } from './form';
import { AddSystemPrompt, Guidance } from './guidance';
import { isComposing } from './keys';
import { PanelContext, usePanel } from './model';

export function Panel(): VNode | null {
  const panel = useContext(PanelContext);
  const shown = usePanel(({ shown }) => shown);
  useEffect(() => {
    const stopOnEscape = (press: KeyboardEvent): void => {
      if (press.key === 'Escape' && !isComposing(press) && shown?.chat.state.run?.running) panel.post({ type: 'stop' });
    };
    addEventListener('keydown', stopOnEscape);
    return () => removeEventListener('keydown', stopOnEscape);
  }, [panel, shown]);
  if (!shown) return null;
  const systemPrompt = (
    <Editable pointer="">
      <AddSystemPrompt />
    </Editable>
  );
  return (
    <ChatContext.Provider value={shown.chat}>
      <EditingContext.Provider value={EDITING}>
        <Header />
        <main class="fill" key={shown.id}>
          <Transcript before={systemPrompt}>
            <StrayForms />
            <Guidance />
          </Transcript>
        </main>
        <Footer />
      </EditingContext.Provider>
    </ChatContext.Provider>
  );
}

function Header(): VNode {
  const header = usePanel(({ header }) => header);
  return <header class="toolbar top">{header && <FileLine header={header} />}</header>;
}

function FileLine({ header: { name, isScratch, isPinned } }: { header: PanelHeader }): VNode {
  const panel = useContext(PanelContext);
  const cost = useChat(({ summary }) => summary && formatCost(summary.cost));
  return (
    <>
      <button
        type="button"
        class="file-name"
        title={t('Open the File')}
        onClick={() => panel.post({ type: 'open-file' })}
      >
        <Icon icon={isScratch ? 'note' : 'json'} />
        <span class="clipped">{name}</span>
      </button>
      <IconButton
        icon={isPinned ? 'pinned' : 'pin'}
        label={t('Pin This Chat')}
        pressed={isPinned}
        onClick={() => panel.post({ type: 'toggle-pin' })}
      />
      {cost && (
        <span class="total muted" title={t('Tokens in and out, and time, for the whole chat')}>
          {cost}
        </span>
      )}
    </>
  );
}

function Footer(): VNode {
  const panel = useContext(PanelContext);
  const header = usePanel(({ header }) => header);
  const notice = usePanel(({ notice }) => notice);
  return (
    <footer class="column">
      {notice && (
        <Notice kind={notice.kind}>
          <span class="notice-line">
            <span>{notice.text}</span>
            {notice.canUndo && (
              <Button kind="link" onClick={notice.undo ?? (() => panel.post({ type: 'undo' }))}>
                {t('Undo')}
              </Button>
            )}
            <IconButton icon="close" label={t('Dismiss')} onClick={() => panel.post({ type: 'dismiss' })} />
          </span>
        </Notice>
      )}
      <Composer />
      {header && <Settings header={header} />}
    </footer>
  );
}

import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { Change } from '../../view/protocol';
import type { CallView, SourceView, TurnView } from '../../view/types';
import { Button, IconButton } from '../controls';
import { useChat, type Editing } from '../transcript/context';
import { Editable } from './form';
import { PanelContext } from './model';
import { Askable } from './question';

export const EDITING: Editing = { TurnActions, DocumentActions, ResultActions, Editable, Askable };

function ChangeButton({ action, pointer, ...button }: Change & { icon: string; label: string }): VNode {
  const panel = useContext(PanelContext);
  // A run answers the chat as it was when the run began, so messages cannot be edited or deleted meanwhile.
  const isHeld = useChat(({ run }) => run?.running === true && (action === 'delete' || action === 'retry'));
  return <IconButton {...button} disabled={isHeld} onClick={() => panel.change(action, pointer)} />;
}

function TurnActions({ turn: { pointer, role, shared, isInherited } }: { turn: TurnView }): VNode | null {
  // Other chats use a base's message too, so it is changed only in that file, to which its label leads.
  if (isInherited) return null;
  return (
    <>
      {!shared && <ChangeButton action="edit" pointer={pointer} icon="edit" label={t('Edit')} />}
      {role === 'assistant' && (
        <ChangeButton action="retry" pointer={pointer} icon="refresh" label={t('Retry from Here')} />
      )}
      <ChangeButton action="fork" pointer={pointer} icon="repo-forked" label={t('Fork from Here into a New File')} />
      <ChangeButton
        action="delete"
        pointer={pointer}
        icon="trash"
        label={role === 'user' ? t('Delete with Its Replies') : t('Delete')}
      />
    </>
  );
}

function DocumentActions({ source: { pointer, shared } }: { source: SourceView }): VNode | null {
  if (shared) return null;
  return (
    <>
      <ChangeButton action="edit" pointer={pointer} icon="edit" label={t('Edit Document')} />
      <ChangeButton action="delete" pointer={pointer} icon="trash" label={t('Remove Document')} />
    </>
  );
}

function ResultActions({ call: { pointer, result } }: { call: CallView }): VNode {
  const panel = useContext(PanelContext);
  return (
    <>
      {!result!.shared && <ChangeButton action="edit" pointer={result!.pointer} icon="edit" label={t('Edit Result')} />}
      {result!.canKeepAsMock && (
        <Button
          kind="link"
          title={t('Answer these arguments with this result from now on')}
          onClick={() => panel.change('keep-as-mock', pointer)}
        >
          {t('Keep as Mock')}
        </Button>
      )}
    </>
  );
}

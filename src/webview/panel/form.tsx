import { t } from '@vscode/l10n';
import type { ComponentChildren, VNode } from 'preact';
import { useContext, useLayoutEffect, useRef } from 'preact/hooks';
import type { EditForm } from '../../view/protocol';
import { Button, Note, Notice } from '../controls';
import { useStore } from '../store';
import { useChat } from '../transcript/context';
import { formKeys } from './keys';
import { PanelContext } from './model';
import { changedTexts } from './typed';

interface EditableProps {
  pointer: string;
  canResend?: boolean;
  children: ComponentChildren;
}

export function Editable({ pointer, canResend, children }: EditableProps): VNode {
  const form = useChat(({ forms }) => forms?.find((one) => one.pointer === pointer));
  const texts = useTexts(form);
  if (!form || !texts) return <>{children}</>;
  return (
    <>
      {form.hasChanged && children}
      <Form key={form.id} {...{ form, texts, canResend }} />
    </>
  );
}

/** The forms whose message or document has left the file. Their text stays until the user lets it go. */
export function StrayForms(): VNode {
  const forms = useChat(({ forms }) => forms);
  return <>{forms?.map((form) => form.pointer === null && <StrayForm key={form.id} form={form} />)}</>;
}

function StrayForm({ form }: { form: EditForm }): VNode | null {
  const panel = useContext(PanelContext);
  const typed = changedTexts({ form, texts: useTexts(form) ?? [] });
  if (typed.length === 0) return null;
  const text = typed.join('\n\n');
  const actions = (
    <>
      <Button onClick={() => panel.post({ type: 'copy', text })}>{t('Copy')}</Button>
      <Button onClick={() => panel.cancelForm(form.id)}>{t('Discard')}</Button>
    </>
  );
  return (
    <Notice kind="warning" actions={actions}>
      {t('What you were editing is no longer in the file. This is your text:')}
      <textarea class="input" dir="auto" readOnly aria-label={t('Your text')} value={text} />
    </Notice>
  );
}

/** Why the host did not take what was typed in the form or card with this id. */
export function Fault({ id }: { id: string }): VNode | null {
  const fault = useStore(useContext(PanelContext).typed, ({ faults }) => faults[id]);
  return fault ? <Notice kind="error">{fault}</Notice> : null;
}

function useTexts(form: EditForm | undefined): string[] | undefined {
  const { typed } = useContext(PanelContext);
  return useStore(typed, ({ forms }) => form && forms.find((one) => one.form.id === form.id)?.texts);
}

function Form({ form, texts, canResend }: { form: EditForm; texts: string[]; canResend?: boolean }): VNode {
  const panel = useContext(PanelContext);
  const { id, fields } = form;
  const running = useChat(({ run }) => run?.running);
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // A form that comes back with its chat must not take the keys from the editor. One that has moved keeps them.
    const wasTypedIn = panel.activeForm === id && document.hasFocus() && document.activeElement === document.body;
    if (panel.openingForm !== id && !wasTypedIn) return;
    panel.openingForm = undefined;
    panel.state.shown!.chat.viewport.release();
    [...element.current!.querySelectorAll('textarea')].sort((a, b) => b.value.length - a.value.length)[0]!.focus();
  }, [panel, id]);
  const save = (resend: boolean): void => panel.post({ type: 'save-form', form, texts, resend });
  const resends = canResend === true && !running;
  return (
    <div
      ref={element}
      class="form"
      onFocusIn={() => (panel.activeForm = id)}
      onKeyDown={formKeys(
        () => save(resends),
        () => panel.cancelForm(id),
      )}
    >
      {form.hasChanged && (
        <Notice kind="warning">{t('The file now has the text above. Saving puts yours in its place.')}</Notice>
      )}
      {fields.map(({ label }, i) => (
        <label class="form-field">
          <span class={fields.length > 1 ? 'part-label' : 'unseen'}>{label}</span>
          <textarea
            class="input"
            dir="auto"
            value={texts[i]}
            onInput={({ currentTarget }) => panel.typed.typeInForm(id, i, currentTarget.value)}
          />
        </label>
      ))}
      <Fault id={id} />
      {resends && <Note>{t('Resending replaces everything after this message.')}</Note>}
      <div class="buttons">
        {resends && (
          <Button kind="primary" onClick={() => save(true)}>
            {t('Save and Resend')}
          </Button>
        )}
        <Button kind={resends ? 'secondary' : 'primary'} onClick={() => save(false)}>
          {t('Save')}
        </Button>
        <Button onClick={() => panel.cancelForm(id)}>{t('Cancel')}</Button>
      </div>
    </div>
  );
}

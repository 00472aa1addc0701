import { t } from '@vscode/l10n';
import type { ComponentChildren, VNode } from 'preact';
import { useContext, useLayoutEffect, useRef } from 'preact/hooks';
import type { EditForm } from '../../view/protocol';
import { Button } from '../controls';
import { useChat } from '../transcript/context';
import { formKeys } from './keys';
import { PanelContext, usePanel } from './model';

interface EditableProps {
  pointer: string;
  canResend?: boolean;
  children: ComponentChildren;
}

export function Editable({ pointer, canResend, children }: EditableProps): VNode {
  const form = usePanel(({ form }) => (form?.pointer === pointer ? form : undefined));
  return form ? <Form form={form} canResend={canResend} /> : <>{children}</>;
}

function Form({ form: { fields, pointer }, canResend }: { form: EditForm; canResend?: boolean }): VNode {
  const panel = useContext(PanelContext);
  const running = useChat(({ run }) => run?.running);
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const boxes = [...element.current!.querySelectorAll('textarea')];
    panel.state.shown!.chat.viewport.release();
    boxes.sort((a, b) => b.value.length - a.value.length)[0]!.focus();
  }, [panel, pointer]);
  const save = (resend: boolean): void =>
    panel.post({ type: 'save-form', texts: fields.map(({ text }) => text), resend });
  const resends = canResend === true && !running;
  return (
    <div
      ref={element}
      class="form"
      onKeyDown={formKeys(
        () => save(resends),
        () => panel.closeForm(),
      )}
    >
      {fields.map((field) => (
        <label class="form-field">
          <span class={fields.length > 1 ? 'part-label' : 'unseen'}>{field.label}</span>
          <textarea
            class="input"
            dir="auto"
            value={field.text}
            onInput={({ currentTarget }) => (field.text = currentTarget.value)}
          />
        </label>
      ))}
      <div class="buttons">
        {resends && (
          <Button kind="primary" title={t('Replaces everything after this message')} onClick={() => save(true)}>
            {t('Save and Resend')}
          </Button>
        )}
        <Button kind={resends ? 'secondary' : 'primary'} onClick={() => save(false)}>
          {t('Save')}
        </Button>
        <Button onClick={() => panel.closeForm()}>{t('Cancel')}</Button>
      </div>
    </div>
  );
}

import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useContext, useLayoutEffect, useRef } from 'preact/hooks';
import type { PanelHeader } from '../../view/protocol';
import type { SettingsView } from '../../view/types';
import { Icon, IconButton } from '../controls';
import { useChat } from '../transcript/context';
import { isComposing } from './keys';
import { PanelContext, usePanel } from './model';

export function Composer(): VNode {
  const panel = useContext(PanelContext);
  const uri = usePanel(({ shown }) => shown!.uri);
  const draft = usePanel(({ drafts }) => drafts[uri] ?? '');
  const header = usePanel(({ header }) => header);
  const focusRequests = usePanel(({ focusRequests }) => focusRequests);
  const running = useChat(({ run }) => run?.running === true);
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (focusRequests > 0) box.current!.focus();
  }, [focusRequests]);
  const canSend = !running && draft.trim() !== '';
  const send = (): void => {
    const text = box.current!.value;
    if (!running && text.trim() !== '') panel.post({ type: 'send', text });
    box.current!.focus();
  };
  const onKeyDown = (press: KeyboardEvent): void => {
    if (press.key !== 'Enter' || press.shiftKey || press.altKey || isComposing(press)) return;
    press.preventDefault();
    if (!press.repeat) send();
  };
  return (
    <div class="composer">
      <textarea
        ref={box}
        rows={1}
        dir="auto"
        value={draft}
        aria-label={t('Message')}
        placeholder={running ? t('Escape stops the run') : t('Send a message')}
        onInput={({ currentTarget }) => panel.setDraft(uri, currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <div class="composer-bar">
        <IconButton
          icon="attach"
          label={t('Add Documents from Files')}
          onClick={() => panel.post({ type: 'command', command: 'addDocuments' })}
        />
        {header && <EndpointPicker settings={header.settings} />}
        <div class="actions">
          {running ? (
            <IconButton icon="debug-stop" label={t('Stop')} onClick={() => panel.post({ type: 'stop' })} />
          ) : (
            <IconButton icon="send" label={t('Send')} disabled={!canSend} onClick={send} />
          )}
        </div>
      </div>
    </div>
  );
}

function EndpointPicker({ settings: { endpoint, model } }: { settings: SettingsView }): VNode {
  const panel = useContext(PanelContext);
  return (
    <button
      type="button"
      class="picker"
      title={t('Select Endpoint and Model')}
      onClick={() => panel.post({ type: 'command', command: 'selectEndpoint' })}
    >
      <span class="clipped">{[endpoint, model].filter(Boolean).join(' · ') || t('Choose a model')}</span>
      <Icon icon="chevron-down" />
    </button>
  );
}

/** What the next request is asked for. */
export function Settings({ header: { settings, stepMode } }: { header: PanelHeader }): VNode {
  const panel = useContext(PanelContext);
  const tools = useChat(({ summary }) => summary?.tools) ?? [];
  const choices = new Map([
    ['auto', t('Tools: auto')],
    ['required', t('Tools: required')],
    ['none', t('Tools: none')],
    ...tools.map(({ name }) => [`tool:${name}`, t('Tool: {0}', name)] as const),
  ]);
  if (!choices.has(settings.toolChoice)) choices.set(settings.toolChoice, settings.toolChoice);
  const citations = new Map<SettingsView['citations'], string>([
    ['default', t('Citations: default')],
    ['on', t('Citations: on')],
    ['off', t('Citations: off')],
  ]);
  return (
    <div class="settings">
      {tools.length > 0 && (
        <Select
          label={t('Tool choice')}
          options={choices}
          value={settings.toolChoice}
          onPick={(value) => panel.post({ type: 'set-tool-choice', value })}
        />
      )}
      <Select
        label={t('Citations')}
        options={citations}
        value={settings.citations}
        onPick={(value) => panel.post({ type: 'set-citations', value })}
      />
      <div class="actions">
        <IconButton
          icon="debug-step-over"
          label={t('Step Mode: Ask Before Each Call')}
          pressed={stepMode}
          onClick={() => panel.post({ type: 'toggle-step-mode' })}
        />
      </div>
    </div>
  );
}

interface SelectProps<Value> {
  label: string;
  options: Map<Value, string>;
  value: Value;
  onPick: (value: Value) => void;
}

function Select<Value extends string>({ label, options, value, onPick }: SelectProps<Value>): VNode {
  return (
    <span class="select">
      <select
        class="picker"
        aria-label={label}
        title={label}
        value={value}
        onChange={({ currentTarget }) => onPick(currentTarget.value as Value)}
      >
        {[...options].map(([option, text]) => (
          <option value={option}>{text}</option>
        ))}
      </select>
      <Icon icon="chevron-down" />
    </span>
  );
}

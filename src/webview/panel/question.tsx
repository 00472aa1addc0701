import { t } from '@vscode/l10n';
import type { ComponentChildren, VNode } from 'preact';
import { useContext, useLayoutEffect, useRef } from 'preact/hooks';
import type { Decision } from '../../view/protocol';
import type { CallView, QuestionView } from '../../view/types';
import { Button } from '../controls';
import { useStore } from '../store';
import { questionAbout } from '../transcript/call';
import { useChat } from '../transcript/context';
import { Fault } from './form';
import { formKeys } from './keys';
import { PanelContext } from './model';

export function Askable({ call, children }: { call: CallView; children: ComponentChildren }): VNode {
  const question = useChat(({ run }) => questionAbout(call, run));
  return question ? <Question key={question.id} question={question} name={call.name} /> : <>{children}</>;
}

/** The focus stays where it is, so that a key meant for the composer can never approve a call. */
function Question({ question, name }: { question: QuestionView; name: string }): VNode {
  const panel = useContext(PanelContext);
  const canRun = question.reason !== 'no-handler';
  const { id } = question;
  const card = useStore(panel.typed, ({ cards }) => cards[id]);
  const { arguments: args = question.arguments, result = '' } = card ?? {};
  const isTyping = !canRun || card?.isTypingResult === true;
  const setTyping = (isTypingResult: boolean): void => panel.typed.typeInCard(id, { isTypingResult });
  const resultBox = useRef<HTMLTextAreaElement>(null);
  const wasTyping = useRef(isTyping);
  useLayoutEffect(() => {
    if (isTyping && !wasTyping.current) resultBox.current!.focus();
    wasTyping.current = isTyping;
  }, [isTyping]);
  const hasDecided = useRef(false);
  // The button that had the focus goes with the question.
  useLayoutEffect(() => () => void (hasDecided.current && document.hasFocus() && panel.focusComposer()), [panel]);
  const decide = (decision: Decision): void => {
    hasDecided.current = true;
    panel.post({ type: 'decide', question: id, decision });
  };
  const run = (): void => decide({ action: 'run', arguments: args === question.arguments ? undefined : args });
  const answer = (): void => decide({ action: 'answer', result });
  const refuse = <Button onClick={() => decide({ action: 'refuse' })}>{t('Refuse')}</Button>;
  if (isTyping) {
    return (
      <div role="group" aria-label={t('The call to {0}', name)}>
        <pre class="arguments">{question.arguments}</pre>
        <label class="form-field">
          <span class="part-label">{canRun ? t('Result') : t('This tool has no handler. Type its result:')}</span>
          <textarea
            ref={resultBox}
            class="input code"
            placeholder={t('JSON or text')}
            value={result}
            onInput={({ currentTarget }) => panel.typed.typeInCard(id, { result: currentTarget.value })}
            onKeyDown={formKeys(answer, canRun ? () => setTyping(false) : undefined)}
          />
        </label>
        <div class="buttons">
          <Button kind="primary" onClick={answer}>
            {t('Send Result')}
          </Button>
          {canRun ? <Button onClick={() => setTyping(false)}>{t('Cancel')}</Button> : refuse}
        </div>
      </div>
    );
  }
  return (
    <div role="group" aria-label={t('The call to {0}', name)}>
      <textarea
        class="input code"
        aria-label={t('Arguments')}
        spellcheck={false}
        value={args}
        onInput={({ currentTarget }) => panel.typed.typeInCard(id, { arguments: currentTarget.value })}
        onKeyDown={formKeys(run)}
      />
      <Fault id={id} />
      {question.reason === 'interrupted' && (
        <div class="note">
          {t('This call was started before and interrupted, so it may have had its effect already.')}
        </div>
      )}
      <div class="buttons">
        <Button kind="primary" onClick={run}>
          {question.reason === 'interrupted' ? t('Run Again') : t('Approve')}
        </Button>
        <Button onClick={() => setTyping(true)}>{t('Type Result')}</Button>
        {refuse}
      </div>
    </div>
  );
}

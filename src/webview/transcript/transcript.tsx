import './transcript.css';
import { t } from '@vscode/l10n';
import type { ComponentChildren, VNode } from 'preact';
import { useContext, useLayoutEffect, useRef } from 'preact/hooks';
import type { ToolView } from '../../view/types';
import { AnswerActionsContext } from '../answer/actions';
import { Button, Fold, Icon, IconButton, Notice } from '../controls';
import { formatCount } from '../figures';
import { useStore } from '../store';
import { ChatContext, useChat } from './context';
import { RowList } from './rows';
import { RunStatus } from './run-status';
import { Document, RevealButton, SharedLink } from './source';
import { Turn } from './turn';

/** More documents than this start folded, so that the conversation is in sight. */
const MAX_OPEN_DOCUMENTS = 8;

/** The whole chat, for the preview and the panel alike. `before` and `children` stand before and after its turns. */
export function Transcript({ before, children }: { before?: ComponentChildren; children?: ComponentChildren }): VNode {
  const model = useContext(ChatContext);
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => model.viewport.attach(scroller.current!), [model]);
  return (
    <AnswerActionsContext.Provider value={model.actions}>
      <Problem />
      <div class="transcript">
        <div class="scroller" ref={scroller} tabIndex={0} role="region" aria-label={t('Conversation')}>
          <div class="column">
            <div class="setup">
              <Tools />
              <Documents />
              {before}
            </div>
            <RowList list="turns" Row={Turn} />
            <RunStatus />
            {children}
          </div>
        </div>
        <ToEnd />
      </div>
    </AnswerActionsContext.Provider>
  );
}

function Problem(): VNode | null {
  const { post } = useContext(ChatContext);
  const problem = useChat(({ problem }) => problem);
  if (!problem) return null;
  return (
    <div class="banner">
      <Notice kind="warning">
        <Button kind="link" onClick={() => post({ type: 'reveal-problem' })}>
          {problem.file && `${problem.file.split(/[\\/]/).at(-1)}: `}
          {t('Line {0}, column {1}', problem.line, problem.column)}
        </Button>
        : {problem.message}
      </Notice>
    </div>
  );
}

function ToEnd(): VNode | null {
  const { viewport } = useContext(ChatContext);
  if (useStore(viewport, ({ isAtEnd }) => isAtEnd)) return null;
  return (
    <div class="to-end">
      <IconButton icon="arrow-down" label={t('Go to the End')} onClick={() => viewport.stayAtEnd()} />
    </div>
  );
}

function Heading({ title, count }: { title: string; count: number }): VNode {
  return (
    <>
      <span class="section-title">{title}</span>
      <span class="badge">{formatCount(count)}</span>
    </>
  );
}

function Documents(): VNode | null {
  const count = useChat(({ summary }) => summary?.counts.documents ?? 0);
  const focus = useChat(({ focus }) =>
    focus?.kind === 'source' && focus.place.list === 'documents' ? focus : undefined,
  );
  const form = useChat(({ forms }) => forms?.find(({ anchor }) => anchor?.list === 'documents')?.id);
  if (count === 0) return null;
  return (
    <Fold
      class="section"
      summary={<Heading title={t('Documents')} count={count} />}
      open={count <= MAX_OPEN_DOCUMENTS}
      openFor={focus ?? form}
    >
      {() => <RowList list="documents" Row={Document} />}
    </Fold>
  );
}

function Tools(): VNode | null {
  const tools = useChat(({ summary }) => summary?.tools);
  if (!tools?.length) return null;
  return (
    <Fold class="section" summary={<Heading title={t('Tools')} count={tools.length} />}>
      {() => tools.map((tool) => <Tool tool={tool} />)}
    </Fold>
  );
}

function Tool({ tool: { name, description, handler, pointer, shared } }: { tool: ToolView }): VNode {
  return (
    <div class="tool-row">
      <div class="tool-line">
        <Icon icon="tools" />
        <span class="call-name clipped">{name}</span>
        <span class="muted">{handler ?? t('asks you')}</span>
        <SharedLink shared={shared} />
        <div class="actions">
          <RevealButton pointer={pointer} />
        </div>
      </div>
      <div class="muted tool-description">{description}</div>
    </div>
  );
}

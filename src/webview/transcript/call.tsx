import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { CallView, QuestionView, ResultView, RunView, StreamDelta } from '../../view/types';
import { Button, Fold, Icon } from '../controls';
import { formatCount, formatDuration } from '../figures';
import { Gradual } from '../gradual';
import { ChatContext, EditingContext, useChat } from './context';
import type { Focus } from './model';
import { ResultItem, RevealButton } from './source';

/** A call's arguments may be a whole file, so while they arrive only their end is shown. */
const PARTIAL_ARGUMENTS = 2000;
const GUESSED_HEIGHT = 160;

type CallState = CallView['state'] | 'running' | 'asking' | 'arriving' | 'cut';

const ICONS: Record<CallState, string> = {
  pending: 'circle-large',
  interrupted: 'warning',
  unanswered: 'circle-slash',
  done: 'pass',
  failed: 'error',
  running: 'loading',
  asking: 'question',
  arriving: 'loading',
  cut: 'circle-slash',
};

function describe(state: CallState): string {
  return {
    pending: t('Pending'),
    interrupted: t('Interrupted'),
    unanswered: t('No result'),
    done: t('Done'),
    failed: t('Error'),
    running: t('Running'),
    asking: t('Waiting for you'),
    arriving: t('Arriving'),
    cut: t('Not run'),
  }[state];
}

interface CallLineProps {
  name: string;
  state: CallState;
  ms?: number;
  hint?: string;
}

function CallLine({ name, state, ms, hint }: CallLineProps): VNode {
  return (
    <>
      <span class="call-name clipped">{name || t('(no name)')}</span>
      <span class="call-hint clipped muted">{hint}</span>
      <span class="trailing muted">
        {ms !== undefined && <span>{formatDuration(ms)}</span>}
        <Icon icon={ICONS[state]} spin={ICONS[state] === 'loading'} />
        <span class={state === 'done' ? 'unseen' : undefined}>{describe(state)}</span>
      </span>
    </>
  );
}

export function PartialCall({ call, isArriving }: { call: StreamDelta['calls'][0]; isArriving: boolean }): VNode {
  return (
    <Fold class="card call" summary={<CallLine name={call.name} state={isArriving ? 'arriving' : 'cut'} />} open>
      {() => (
        <pre class="card-part arguments">
          {call.arguments.length > PARTIAL_ARGUMENTS && '…'}
          {call.arguments.slice(-PARTIAL_ARGUMENTS)}
        </pre>
      )}
    </Fold>
  );
}

export function questionAbout({ id, result }: CallView, run: RunView | null | undefined): QuestionView | undefined {
  return !result && run?.question?.callId === id ? run?.question : undefined;
}

export function Call({ call }: { call: CallView }): VNode {
  const isAsking = useChat(({ run }) => questionAbout(call, run) !== undefined);
  const focus = useChat(({ focus }) =>
    focus?.kind === 'source' && call.result?.items.some(({ key }) => key === focus.key) ? focus : undefined,
  );
  return (
    <Gradual height={GUESSED_HEIGHT} isUrgent={isAsking || focus !== undefined}>
      <CallCard {...{ call, isAsking, focus }} />
    </Gradual>
  );
}

function CallCard({ call, isAsking, focus }: { call: CallView; isAsking: boolean; focus: Focus | undefined }): VNode {
  const editing = useContext(EditingContext);
  const { ordinal, result } = call;
  const isRunning = useChat(({ run, callTimes }) => run?.running && callTimes?.has(ordinal));
  const ms = useChat(({ callTimes }) => callTimes?.get(ordinal));
  const state = result ? call.state : isAsking ? 'asking' : isRunning ? 'running' : call.state;
  const written = (
    <pre class="arguments">
      <code>{call.arguments}</code>
    </pre>
  );
  return (
    <Fold
      class={`card call ${state}`}
      summary={<CallLine name={call.name} state={state} ms={result && ms} hint={call.arguments.slice(0, 120)} />}
      open
      openFor={state === 'asking' ? state : focus}
    >
      {() => (
        <>
          <div class="card-part">
            <div class="part-label">{t('Arguments')}</div>
            {editing ? <editing.Askable call={call}>{written}</editing.Askable> : written}
          </div>
          {result && (
            <div class="card-part">
              <div class="part-label">
                {result.itemCount > 1 ? t('Result, {0} items', formatCount(result.itemCount)) : t('Result')}
                <div class="actions">
                  {editing ? <editing.ResultActions call={call} /> : <RevealButton pointer={result.pointer} />}
                </div>
              </div>
              {editing ? (
                <editing.Editable pointer={result.pointer}>
                  <Result result={result} />
                </editing.Editable>
              ) : (
                <Result result={result} />
              )}
            </div>
          )}
        </>
      )}
    </Fold>
  );
}

function Result({ result: { items, itemCount, pointer } }: { result: ResultView }): VNode {
  const { post } = useContext(ChatContext);
  return (
    <>
      {itemCount === 0 && <div class="muted">{t('An empty list')}</div>}
      {items.map((source) => (
        <ResultItem key={source.key} source={source} />
      ))}
      {itemCount > items.length && (
        <Button kind="link" onClick={() => post({ type: 'reveal', pointer })}>
          {t('Show {0} more in the file', formatCount(itemCount - items.length))}
        </Button>
      )}
    </>
  );
}

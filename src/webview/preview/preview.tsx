import './preview.css';
import { t } from '@vscode/l10n';
import type { FunctionComponent, VNode } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { FromPreview, TabName, ToPreview } from '../../view/protocol';
import type { Channel } from '../channel';
import { ChatContext, useChat } from '../transcript/context';
import { ChatModel } from '../transcript/model';
import { Transcript } from '../transcript/transcript';
import { IconButton } from '../controls';
import { formatCost } from '../figures';
import { savedState, saveState } from '../page';
import { PromptTab } from '../prompt-tab/prompt-tab';
import { RequestTab } from './request-tab';

type PreviewChannel = Channel<ToPreview, FromPreview>;
type TabPage = FunctionComponent<{ channel: Channel<never, unknown> }>;

interface Saved {
  uri: string;
  tab: TabName;
}

const PAGES: Record<Exclude<TabName, 'chat'>, TabPage> = { request: RequestTab, prompt: PromptTab };
const TABS: TabName[] = ['chat', 'request', 'prompt'];

export function Preview({ channel }: { channel: PreviewChannel }): VNode {
  const model = useMemo(() => new ChatModel((message) => channel.post(message)), [channel]);
  const [tab, setTab] = useState(savedState<Saved>().tab ?? 'chat');
  useLayoutEffect(
    () =>
      channel.listen((message) => {
        if (message.type === 'file') saveState<Saved>({ uri: message.uri });
        else if (message.type === 'show-tab') setTab(message.tab);
        else if (message.type !== 'tab') model.receive(message);
      }),
    [channel, model],
  );
  // Most previews open at the top, so the first rows are asked for at once, without waiting for the row count.
  useLayoutEffect(() => model.want('turns', 0, true), [model]);
  useLayoutEffect(() => {
    saveState<Saved>({ tab });
    channel.post({ type: 'tab-shown', tab });
  }, [channel, tab]);
  return (
    <ChatContext.Provider value={model}>
      <header class="toolbar top">
        <Tabs current={tab} onSelect={setTab} />
        <RunBar channel={channel} />
      </header>
      <main class="fill">
        {/* The chat stays mounted, and so keeps its place and what is unfolded. */}
        <div class="fill" role="tabpanel" aria-labelledby="tab-chat" hidden={tab !== 'chat'}>
          <Transcript>
            <EmptyChat />
          </Transcript>
        </div>
        {tab !== 'chat' && <OtherTab key={tab} tab={tab} channel={channel} />}
      </main>
    </ChatContext.Provider>
  );
}

function Tabs({ current, onSelect }: { current: TabName; onSelect: (tab: TabName) => void }): VNode {
  const labels: Record<TabName, string> = { chat: t('Chat'), request: t('Request'), prompt: t('Prompt') };
  const onKeyDown = (press: KeyboardEvent): void => {
    const at = TABS.indexOf(current);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % TABS.length, Home: 0, End: -1 }[press.key];
    if (to === undefined) return;
    press.preventDefault();
    onSelect(TABS.at(to)!);
    document.getElementById(`tab-${TABS.at(to)}`)!.focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label={t('Views of the chat')} onKeyDown={onKeyDown}>
      {TABS.map((tab) => (
        <button
          type="button"
          role="tab"
          id={`tab-${tab}`}
          aria-selected={tab === current}
          tabIndex={tab === current ? 0 : -1}
          onClick={() => onSelect(tab)}
        >
          {labels[tab]}
        </button>
      ))}
    </div>
  );
}

function RunBar({ channel }: { channel: PreviewChannel }): VNode {
  const summary = useChat(({ summary }) => summary);
  const running = useChat(({ run }) => run?.running);
  const isFinished = summary?.next === 'finished';
  const [icon, label, type] = running
    ? (['debug-stop', t('Stop'), 'stop'] as const)
    : isFinished
      ? (['refresh', t('Retry Last Answer'), 'retry'] as const)
      : (['play', t('Run'), 'run'] as const);
  return (
    <>
      <span class="total clipped muted" title={t('Tokens in and out, and time, for the whole chat')}>
        {summary && formatCost(summary.cost)}
      </span>
      <IconButton icon={icon} label={label} onClick={() => channel.post({ type })} />
      <IconButton
        icon="debug-step-over"
        label={t('Step')}
        disabled={running || isFinished}
        onClick={() => channel.post({ type: 'step' })}
      />
    </>
  );
}

function EmptyChat(): VNode | null {
  const isEmpty = useChat(({ summary, problem }) => summary?.counts.turns === 0 && !problem);
  return isEmpty ? (
    <p class="muted empty">{t('No messages yet. Add one to the file, and it shows here as you type.')}</p>
  ) : null;
}

function OtherTab({ tab, channel }: { tab: keyof typeof PAGES; channel: PreviewChannel }): VNode {
  const Page = PAGES[tab];
  const own = useMemo(
    (): Channel<never, unknown> => ({
      post: (message) => channel.post({ type: 'tab', tab, message }),
      listen: (listener) =>
        channel.listen((outer) => {
          if (outer.type === 'tab' && outer.tab === tab) listener(outer.message as never);
        }),
    }),
    [channel, tab],
  );
  return (
    <div class="fill" role="tabpanel" aria-labelledby={`tab-${tab}`}>
      <Page channel={own} />
    </div>
  );
}

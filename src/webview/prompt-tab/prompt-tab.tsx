import './prompt.css';
import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { FromPromptTab, PromptAction, PromptSummary, ToPromptTab } from '../../view/prompt/types';
import type { Channel } from '../channel';
import { Button, CopyButton, IconButton } from '../controls';
import { formatCount } from '../figures';
import { savedState, saveState } from '../page';
import { PromptNotices } from './notices';
import { PromptText, type Highlight } from './prompt-text';
import { applyPatch, type Row } from './rows';

interface Options {
  promptSpaces: boolean;
  promptTokens: boolean;
}

export function PromptTab({ channel }: { channel: Channel<ToPromptTab, FromPromptTab> }): VNode | null {
  const [shown, setShown] = useState<{ summary: PromptSummary; rows: Row[] }>();
  const [highlight, setHighlight] = useState<Highlight>({ ranges: [], focus: undefined });
  const [options, setOptions] = useState(savedState<Options>());
  const { promptSpaces = false, promptTokens = false } = options;
  useLayoutEffect(
    () =>
      channel.listen((message) => {
        if (message.type === 'highlight') return setHighlight(message);
        const { summary, patch, isFresh, marked } = message;
        setHighlight({ ranges: marked, focus: undefined });
        setShown((last) => ({ summary, rows: applyPatch(last && !isFresh ? last.rows : [], patch) }));
      }),
    [channel],
  );
  const isShown = shown !== undefined;
  useLayoutEffect(() => {
    if (isShown) channel.post({ type: 'show-tokens', on: promptTokens });
  }, [channel, promptTokens, isShown]);
  if (!shown) return null;

  const { summary, rows } = shown;
  const act = (action: PromptAction) => () => channel.post({ type: 'act', action });
  const toggle = (key: keyof Options) => () => {
    saveState<Options>({ [key]: !options[key] });
    setOptions({ ...options, [key]: !options[key] });
  };
  const hasIds = summary.hasPrompt && summary.count?.isEstimate === false;
  return (
    <>
      <div class="toolbar prompt-bar">
        <Button kind="link" title={t('Select Template')} onClick={act('select-template')}>
          {summary.template?.label ?? t('Select Template')}
        </Button>
        <Count count={summary.count} />
        <div class="actions">
          <IconButton
            icon="whitespace"
            label={t('Show White Space')}
            pressed={promptSpaces}
            onClick={toggle('promptSpaces')}
          />
          <IconButton
            icon="symbol-numeric"
            label={t('Show Tokens')}
            pressed={promptTokens}
            onClick={toggle('promptTokens')}
          />
          {summary.hasPrompt && <CopyButton label={t('Copy Text')} onCopy={act('copy-text')} />}
          <IconButton icon="symbol-array" label={t('Copy Token Ids')} disabled={!hasIds} onClick={act('copy-ids')} />
          <IconButton
            icon="diff"
            label={t('Verify with Server')}
            disabled={!summary.hasPrompt}
            onClick={act('verify')}
          />
        </div>
      </div>
      {summary.problem?.kind === 'syntax' && (
        <div class="prompt-stale clipped" role="status">
          {t('Line {0}: {1}', summary.problem.line ?? 1, summary.problem.message)}
        </div>
      )}
      <div class="scroller prompt-page">
        <PromptNotices summary={summary} act={act} setAsWritten={(on) => channel.post({ type: 'as-written', on })} />
        {summary.hasPrompt && (
          <PromptText
            rows={rows}
            highlight={highlight}
            showsSpaces={promptSpaces}
            reveal={(offset, step) => channel.post({ type: 'reveal', offset, step })}
          />
        )}
      </div>
    </>
  );
}

function Count({ count }: Pick<PromptSummary, 'count'>): VNode | null {
  if (!count) return null;
  const { total, isEstimate, contextLength } = count;
  const figure = contextLength ? `${formatCount(total)} / ${formatCount(contextLength)}` : formatCount(total);
  return (
    <span class={`prompt-count clipped ${total > (contextLength ?? Infinity) ? 'over' : 'muted'}`}>
      {isEstimate ? t('~{0} tokens (estimate)', figure) : t('{0} tokens', figure)}
    </span>
  );
}

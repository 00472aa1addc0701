import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Cell, CellView, FromCompare } from '../../view/compare';
import { AnswerActionsContext, type AnswerActions } from '../answer/actions';
import { Answer } from '../answer/answer';
import { Icon, IconButton } from '../controls';
import { formatCount, formatDuration } from '../figures';

const ICONS: Record<CellView['status'], string> = { passed: 'pass', failed: 'error', empty: 'circle-slash' };

interface CaseCellProps {
  view: CellView;
  cell: Cell;
  post: (message: FromCompare) => void;
}

export function CaseCell({ view, cell, post }: CaseCellProps): VNode {
  const actions = useMemo<AnswerActions>(
    () => ({
      openSource: ({ key }) => post({ type: 'open', cell, key }),
      openOrigin: ({ key }) => post({ type: 'open-origin', cell, key }),
      copy: (text) => post({ type: 'copy', text }),
    }),
    [cell.row, cell.column],
  );
  const { tokens, ms } = view.figures;
  const cost = [
    tokens !== undefined && t('{0} tokens', formatCount(Math.round(tokens))),
    ms !== undefined && formatDuration(ms),
  ];
  return (
    <AnswerActionsContext.Provider value={actions}>
      <div class="cell-head">
        <Icon icon={ICONS[view.status]} />
        <span>{verdictOf(view)}</span>
        <span class="muted clipped">{cost.filter(Boolean).join(' · ')}</span>
        <IconButton icon="go-to-file" label={t('Open Transcript')} onClick={() => post({ type: 'open', cell })} />
      </div>
      {view.problems.map((problem) => (
        <div class="cell-problem">{problem}</div>
      ))}
      {view.calls.map((call) => (
        <div class="cell-call">
          <Icon icon="tools" />
          <code>{call}</code>
        </div>
      ))}
      {view.answer && <Answer answer={view.answer} />}
    </AnswerActionsContext.Provider>
  );
}

function verdictOf({ status, runs, passes }: CellView): string {
  if (status === 'empty') return t('Nothing to assert');
  if (runs > 1) return t('{0} of {1} passed', passes, runs);
  return status === 'passed' ? t('Passed') : t('Failed');
}

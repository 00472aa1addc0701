import './compare.css';
import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { memo } from 'preact/compat';
import { useCallback, useLayoutEffect, useReducer, useState } from 'preact/hooks';
import type { Cell, CellView, ComparisonView, FromCompare } from '../../view/compare';
import type { Channel } from '../channel';
import { Button, CopyButton, Icon } from '../controls';
import { formatCount } from '../figures';
import { Gradual } from '../gradual';
import { CaseCell } from './cell';
import { FigureRows } from './figure-rows';

const REPEATS = [1, 3, 5, 10];
const GUESSED_CELL_HEIGHT = 160;

type Post = (message: FromCompare) => void;

export function Compare({ channel }: { channel: Channel<ComparisonView, FromCompare> }): VNode | null {
  const [view, receive] = useReducer(withKnownCells, undefined);
  useLayoutEffect(() => channel.listen(receive), [channel]);
  const post = useCallback<Post>((message) => channel.post(message), [channel]);
  if (!view) return null;
  const { columns, rows, rowCount, running } = view;
  return (
    <main class="fill">
      <Toolbar view={view} post={post} />
      <div class="scroller comparison" tabIndex={0} role="group" aria-label={t('Comparison')}>
        <table style={{ '--columns': columns.length }}>
          <thead>
            <tr>
              <td />
              {columns.map(({ name }) => (
                <th scope="col">{name}</th>
              ))}
            </tr>
          </thead>
          <FigureRows columns={columns} />
          <tbody class="cases">
            {rows.map(({ name, cells }, row) => (
              <tr key={name}>
                <th scope="row">{name}</th>
                {cells.map((cell, column) => (
                  <td>
                    {cell && cell !== 'same' ? (
                      <GradualCell view={cell} row={row} column={column} post={post} />
                    ) : (
                      <span class="muted">{running ? t('Waiting…') : t('Not run')}</span>
                    )}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
        {rows.length < rowCount && (
          <p>
            <Button onClick={() => post({ type: 'more' })}>{t('Show More of {0} Cases', formatCount(rowCount))}</Button>
          </p>
        )}
      </div>
    </main>
  );
}

function withKnownCells(known: ComparisonView | undefined, view: ComparisonView): ComparisonView | undefined {
  const rows = view.rows.map(({ name, cells }, row) => ({
    name,
    cells: cells.map((cell, column) => (cell === 'same' ? (known?.rows[row]?.cells[column] ?? null) : cell)),
  }));
  return { ...view, rows };
}

/** It is drawn once, however often other results arrive. */
const GradualCell = memo(({ view, row, column, post }: Cell & { view: CellView; post: Post }): VNode => (
  <Gradual height={GUESSED_CELL_HEIGHT}>
    <CaseCell view={view} cell={{ row, column }} post={post} />
  </Gradual>
));

function Toolbar({ view, post }: { view: ComparisonView; post: Post }): VNode {
  const { fileName, running, canReplay } = view;
  const [repeat, setRepeat] = useState(1);
  return (
    <div class="toolbar compare-toolbar">
      <h1 class="clipped">{fileName}</h1>
      <span class="muted" role="status">
        {running && <Icon icon="loading" spin />} {describeResults(view)}
      </span>
      {running ? (
        <Button icon="debug-stop" onClick={() => post({ type: 'stop' })}>
          {t('Stop')}
        </Button>
      ) : (
        <>
          {canReplay && <Button onClick={() => post({ type: 'replay' })}>{t('Replay')}</Button>}
          <select
            aria-label={t('Runs of each case')}
            title={t('Runs of each case')}
            value={repeat}
            onChange={({ currentTarget }) => setRepeat(Number(currentTarget.value))}
          >
            {REPEATS.map((count) => (
              <option value={count}>{count}×</option>
            ))}
          </select>
          <Button kind="primary" icon="play" onClick={() => post({ type: 'live', repeat })}>
            {t('Run Live')}
          </Button>
        </>
      )}
      <CopyButton label={t('Copy as Markdown')} onCopy={() => post({ type: 'copy-markdown' })} />
    </div>
  );
}

function describeResults({ running, isLive, canReplay, unfinished }: ComparisonView): string {
  if (running) return t('Running…');
  if (unfinished > 0 && (isLive || canReplay)) return t('Stopped early, with {0} not run', formatCount(unfinished));
  if (isLive) return t('Live results');
  return canReplay ? t('Replayed from the recording') : t('No recording to replay yet');
}

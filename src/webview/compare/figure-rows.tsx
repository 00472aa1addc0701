import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { CellView, ComparisonView } from '../../view/compare';
import { Meter } from '../controls';
import { formatCount, formatDuration } from '../figures';

interface Figure {
  key: keyof CellView['figures'];
  label: string;
  format: (value: number) => string;
  /** The value of a full bar. Without one, that is the largest in the row. */
  full?: number;
}

const percent = (share: number): string => `${Math.round(share * 100)}%`;

/** A row for each figure, with a bar for each variant. */
export function FigureRows({ columns }: Pick<ComparisonView, 'columns'>): VNode {
  const figures: Figure[] = [
    { key: 'passRate', label: t('Pass rate'), format: percent, full: 1 },
    { key: 'citedShare', label: t('Answer cited'), format: percent, full: 1 },
    { key: 'tokens', label: t('Tokens'), format: (count) => formatCount(Math.round(count)) },
    { key: 'ms', label: t('Latency'), format: formatDuration },
  ];
  return (
    <tbody class="figures">
      {figures.map(({ key, label, format, full }) => {
        const values = columns.map((column) => column.figures[key]);
        const scale = full ?? Math.max(1, ...values.map((value) => value ?? 0));
        return (
          <tr>
            <th scope="row">{label}</th>
            {values.map((value) => (
              <td>
                <div class={`figure ${key}`}>
                  <Meter share={(value ?? 0) / scale} />
                  <span>{value === undefined ? '–' : format(value)}</span>
                </div>
              </td>
            ))}
          </tr>
        );
      })}
      {columns.some((column) => remarksOn(column).length > 0) && (
        <tr>
          <th scope="row">{t('Against {0}', columns[0]!.name)}</th>
          {columns.map((column) => (
            <td>
              {remarksOn(column).map((remark) => (
                <div>{remark}</div>
              ))}
            </td>
          ))}
        </tr>
      )}
    </tbody>
  );
}

function remarksOn({ regressions, fixes, interval, isTie, sameAs }: ComparisonView['columns'][number]): string[] {
  return [
    regressions !== undefined && `${t('{0} regressed', regressions)}, ${t('{0} fixed', fixes ?? 0)}`,
    interval && t('Pass rate {0} to {1}, with 95% confidence', ...interval.map(percent)),
    sameAs === undefined ? isTie && t('Too close to call') : t('Sends the same request as {0}', sameAs),
  ].filter((remark) => typeof remark === 'string');
}

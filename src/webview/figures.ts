import { t } from '@vscode/l10n';
import type { Cost } from '../view/types';

const whole = new Intl.NumberFormat();

export function formatCount(count: number): string {
  return whole.format(count);
}

export function formatDuration(ms: number): string {
  if (ms < 999.5) return t('{0} ms', Math.round(ms));
  if (ms < 59_950) return t('{0} s', (ms / 1000).toFixed(1));
  const seconds = Math.round(ms / 1000);
  return t('{0} min {1} s', Math.floor(seconds / 60), seconds % 60);
}

/** Such as `1,204 in · 56 out · 1.3 s`. What is not known is left out. */
export function formatCost({ inputTokens, outputTokens, ms }: Cost): string {
  return [
    inputTokens !== undefined && t('{0} in', formatCount(inputTokens)),
    outputTokens !== undefined && t('{0} out', formatCount(outputTokens)),
    ms !== undefined && formatDuration(ms),
  ]
    .filter(Boolean)
    .join(' · ');
}

import { t } from '@vscode/l10n';
import type { CitationView, Support, TargetView } from '../../view/types';

export const SUPPORT_ICONS: Record<Support, string> = {
  supported: 'pass',
  unsupported: 'warning',
  unmatched: 'warning',
  unknown: 'circle-large',
  dangling: 'error',
  unchecked: 'clock',
};

export function describeSupport({ support, notFound }: CitationView): string {
  switch (support) {
    case 'supported':
      return t('Supported: these words and figures are in the source.');
    case 'unsupported':
      return t('Unsupported: the source says otherwise.');
    case 'unmatched':
      return t('Unmatched: {0} was not found in the source.', notFound.join(', '));
    case 'unknown':
      return t('Unknown: the wording differs, so read the source to judge.');
    case 'dangling':
      return t('Dangling: this citation points at nothing.');
    case 'unchecked':
      return t('A citation is checked once its answer is complete.');
  }
}

export function describeState({ state }: TargetView): string | undefined {
  switch (state) {
    case 'moved':
      return t('This source has moved since it was cited. The link follows it.');
    case 'changed':
      return t('This source has changed since it was cited.');
    case 'later':
      return t('This result comes after the citation, so the model cannot have read it.');
    case 'missing':
      return t('There is no such source.');
    case 'ok':
      return undefined;
  }
}

/** With overlapping citations, the text shows the one most in doubt. */
export function mostDoubtful(citations: CitationView[]): CitationView {
  const order: Support[] = ['dangling', 'unsupported', 'unmatched', 'unknown', 'supported', 'unchecked'];
  return citations.toSorted((a, b) => order.indexOf(a.support) - order.indexOf(b.support))[0]!;
}

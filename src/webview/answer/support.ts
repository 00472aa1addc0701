import { t } from '@vscode/l10n';
import type { ClaimView, Support, TargetView } from '../../view/types';

export const SUPPORT_ICONS: Record<Support, string> = {
  supported: 'check',
  unsupported: 'warning',
  unmatched: 'warning',
  unknown: 'question',
  dangling: 'error',
  unchecked: 'clock',
};

/** The verdict, and whether the words or a judge gave it. */
export function describeSupport({ support, notFound, judge, isCited }: ClaimView): string {
  if (judge) {
    const name = judge.model ? t('the judge, {0}', judge.model) : t('the judge');
    const verdict = support === 'supported' ? t('Supported, says {0}.', name) : t('Unsupported, says {0}.', name);
    return `${verdict} ${judge.reason ?? ''}`.trim();
  }
  switch (support) {
    case 'supported':
      return t('Supported by its words: one passage says this.');
    case 'unsupported':
      return t('Unsupported by its words: the source says otherwise.');
    case 'unmatched':
      return isCited
        ? t('Unmatched: {0} was not found in the source.', notFound.join(', '))
        : t('Unmatched: {0} is in no source.', notFound.join(', '));
    case 'unknown':
      return t('Unchecked: words cannot settle it, and no judge was asked.');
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

export function describeRetrieval({ retrieval }: ClaimView): string | undefined {
  switch (retrieval?.passage) {
    case 'ignored':
      return t(
        'Retrieved and ignored: the model was given this, from {0}: “{1}”',
        retrieval.where ?? '',
        retrieval.text,
      );
    case 'missed':
      return t('Missed by the search: the folder has this, in {0}: “{1}”', retrieval.where ?? '', retrieval.text);
    case 'nowhere':
      return t('Nowhere: no passage on this was found in the folder.');
    case undefined:
      return undefined;
  }
}

/** With overlapping citations, the text shows the one most in doubt. */
export function mostDoubtful(claims: ClaimView[]): ClaimView {
  const order: Support[] = ['dangling', 'unsupported', 'unmatched', 'unknown', 'supported', 'unchecked'];
  const cited = claims.filter(({ isCited }) => isCited);
  return (cited.length > 0 ? cited : claims).toSorted(
    (a, b) => order.indexOf(a.support) - order.indexOf(b.support),
  )[0]!;
}

/** What a screen reader says of a claim's button. */
export function describeButton(claim: ClaimView, target: TargetView | undefined, label?: string): string {
  const title = target?.source?.title;
  const opening = !claim.isCited ? t('Not cited.') : title ? t('Citation {0}: {1}.', label ?? '', title) : '';
  const state = target && claim.support !== 'dangling' && describeState(target);
  return [opening, describeSupport(claim), state, describeRetrieval(claim)].filter(Boolean).join(' ');
}

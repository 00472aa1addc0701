import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { ClaimView, TargetView } from '../../view/types';
import { Icon } from '../controls';
import { AnswerActionsContext } from './actions';
import { hideHover, hoverHandlers } from './hover';
import { describeButton, mostDoubtful, SUPPORT_ICONS } from './support';

/** A citation of a whole list would otherwise bury its sentence in numbers. */
const MAX_NUMBERS = 4;

export function ClaimText({ text, claims }: { text: string; claims: ClaimView[] }): VNode {
  const open = useOpen();
  const claim = mostDoubtful(claims);
  const onClick = (click: MouseEvent): void => {
    // The end of a drag that selects text is a click too, and so is following a link.
    if (getSelection()?.isCollapsed === false || (click.target as Element).closest('a')) return;
    open(claim, closestTarget(claim));
  };
  return (
    <span
      class={`${claim.isCited ? 'cited' : 'uncited'} ${claim.support}`}
      data-citations={claims.map(({ id }) => id).join(' ')}
      onClick={onClick}
      {...hoverHandlers({ claim, targets: claim.targets })}
    >
      {text}
    </span>
  );
}

function closestTarget({ targets }: ClaimView): TargetView | undefined {
  const found = targets.filter(({ source }) => source);
  return found.find(({ matches }) => matches.length > 0) ?? found[0];
}

/** What follows a claim: the numbers of its sources, and a sign for its verdict. */
export function ClaimEnd({ claim }: { claim: ClaimView }): VNode {
  const open = useOpen();
  const { targets, support, isCited, judge } = claim;
  const shown = targets.length > MAX_NUMBERS ? MAX_NUMBERS - 1 : targets.length;
  const signs = (
    <>
      <Icon icon={SUPPORT_ICONS[support]} />
      {judge && <Icon icon="law" />}
    </>
  );
  if (!isCited) {
    return (
      <span class="citation-numbers" data-citation={claim.id}>
        <button
          type="button"
          class={`claim-sign ${support}`}
          aria-label={describeButton(claim, undefined)}
          onClick={() => open(claim, closestTarget(claim))}
          {...hoverHandlers({ claim, targets })}
        >
          {signs}
        </button>
      </span>
    );
  }
  return (
    <span class="citation-numbers" data-citation={claim.id}>
      {targets.slice(0, shown).map((target) => (
        <NumberButton claim={claim} targets={[target]} label={target.label ?? '?'} />
      ))}
      {shown < targets.length && (
        <NumberButton claim={claim} targets={targets.slice(shown)} label={`+${targets.length - shown}`} />
      )}
      {support !== 'unchecked' && (
        <span class={`claim-sign ${support}`} {...hoverHandlers({ claim, targets })}>
          {signs}
        </span>
      )}
    </span>
  );
}

function NumberButton({ claim, targets, label }: { claim: ClaimView; targets: TargetView[]; label: string }): VNode {
  const open = useOpen();
  const target = targets[0]!;
  return (
    <button
      type="button"
      class={`citation-number ${claim.support} ${target.state}`}
      aria-label={describeButton(claim, target, label)}
      onClick={() => open(claim, target)}
      {...hoverHandlers({ claim, targets })}
    >
      {label}
      {target.state === 'changed' && <Icon icon="diff-modified" />}
    </button>
  );
}

function useOpen(): (claim: ClaimView, target: TargetView | undefined) => void {
  const { openSource } = useContext(AnswerActionsContext);
  return (claim, target) => {
    if (!target?.source) return;
    hideHover();
    openSource(target.source, { claim, target });
  };
}

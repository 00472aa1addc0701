import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { CitationView, TargetView } from '../../view/types';
import { Icon } from '../controls';
import { AnswerActionsContext, SourcesContext } from './actions';
import { hideHover, hoverHandlers } from './hover';
import { describeState, describeSupport, mostDoubtful, SUPPORT_ICONS } from './support';

/** A citation of a whole list would otherwise bury its sentence in numbers. */
const MAX_NUMBERS = 4;

export function CitedText({ text, citations }: { text: string; citations: CitationView[] }): VNode {
  const sources = useContext(SourcesContext);
  const open = useOpen();
  const citation = mostDoubtful(citations);
  const found = citation.targets.filter(({ number }) => number !== undefined);
  const onClick = (click: MouseEvent): void => {
    // The end of a drag that selects text is a click too, and so is following a link.
    if (getSelection()?.isCollapsed === false || (click.target as Element).closest('a')) return;
    open(citation, found.find(({ matches }) => matches.length > 0) ?? found[0]);
  };
  return (
    <span
      class={`cited ${citation.support}`}
      data-citations={citations.map(({ id }) => id).join(' ')}
      onClick={onClick}
      {...hoverHandlers({ citation, targets: citation.targets, sources })}
    >
      {text}
    </span>
  );
}

export function CitationNumbers({ citation }: { citation: CitationView }): VNode {
  const { targets, support } = citation;
  const shown = targets.length > MAX_NUMBERS ? MAX_NUMBERS - 1 : targets.length;
  return (
    <span class="citation-numbers" data-citation={citation.id}>
      {targets.slice(0, shown).map((target) => (
        <NumberButton citation={citation} targets={[target]} label={String(target.number ?? '?')} />
      ))}
      {shown < targets.length && (
        <NumberButton citation={citation} targets={targets.slice(shown)} label={`+${targets.length - shown}`} />
      )}
      {support === 'unmatched' && <Icon icon={SUPPORT_ICONS[support]} />}
    </span>
  );
}

function NumberButton({
  citation,
  targets,
  label,
}: {
  citation: CitationView;
  targets: TargetView[];
  label: string;
}): VNode {
  const sources = useContext(SourcesContext);
  const open = useOpen();
  const target = targets[0]!;
  const title = target.number === undefined ? '' : sources[target.number - 1]?.title;
  const description = [t('Citation {0}: {1}.', label, title ?? ''), describeSupport(citation), describeState(target)];
  return (
    <button
      type="button"
      class={`citation-number ${citation.support} ${target.state}`}
      aria-label={description.filter(Boolean).join(' ')}
      onClick={() => open(citation, target)}
      {...hoverHandlers({ citation, targets, sources })}
    >
      {label}
      {target.state === 'changed' && <Icon icon="diff-modified" />}
    </button>
  );
}

function useOpen(): (citation: CitationView, target: TargetView | undefined) => void {
  const sources = useContext(SourcesContext);
  const { openSource } = useContext(AnswerActionsContext);
  return (citation, target) => {
    const source = target?.number === undefined ? undefined : sources[target.number - 1];
    if (!source) return;
    hideHover();
    openSource(source, { citation, target: target! });
  };
}

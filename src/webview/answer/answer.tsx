import './answer.css';
import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { AnswerView, CoverageView, PassageView, SourceLink } from '../../view/types';
import { Button, Fold, Icon, Meter } from '../controls';
import { formatCount } from '../figures';
import { Markdown } from '../markdown/markdown';
import { AnswerActionsContext, SourcesContext } from './actions';
import { SUPPORT_ICONS } from './support';

/** A longer list of sources starts folded. */
const MAX_OPEN_SOURCES = 6;

interface AnswerProps {
  answer: AnswerView;
  /** The kind of passage that starts unfolded. Content is never folded. */
  unfolded?: PassageView['kind'];
  /** A citation to unfold. */
  focus?: { id: string };
  isArriving?: boolean;
}

/** Prose with clickable citations, and its sources. It needs an `AnswerActionsContext` above it, and nothing else. */
export function Answer({ answer, unfolded, focus, isArriving = false }: AnswerProps): VNode {
  return (
    <SourcesContext.Provider value={answer.sources}>
      {answer.passages.map(({ kind, text, citations }, i) => {
        const focused = focus && citations.find(({ id }) => id === focus.id);
        const prose = <Markdown key={i} {...{ text, citations, focused, isArriving }} />;
        if (kind === 'content') return prose;
        return (
          <Fold
            key={i}
            class="aside"
            summary={kind === 'plan' ? t('Plan') : t('Reasoning')}
            open={kind === unfolded}
            openFor={focused && focus}
          >
            {() => prose}
          </Fold>
        );
      })}
      {answer.coverage && <Sources answer={answer} coverage={answer.coverage} />}
    </SourcesContext.Provider>
  );
}

function Sources({ answer: { sources, passages }, coverage }: { answer: AnswerView; coverage: CoverageView }): VNode {
  const citations = passages.flatMap((passage) => passage.citations);
  const doubts = (['unmatched', 'dangling'] as const)
    .map((support) => ({ support, count: citations.filter((citation) => citation.support === support).length }))
    .filter(({ count }) => count > 0);
  const summary =
    citations.length === 0 ? (
      t('No citations')
    ) : (
      <span class="facts">
        <span>{sources.length === 1 ? t('1 source') : t('{0} sources', sources.length)}</span>
        <span title={t('The share of this answer that lies inside a citation')}>
          <Meter share={coverage.share} />
          {t('{0}% cited', Math.round(coverage.share * 100))}
        </span>
        {doubts.map(({ support, count }) => (
          <span>
            <Icon icon={SUPPORT_ICONS[support]} />
            {support === 'unmatched' ? t('{0} unmatched', count) : t('{0} dangling', count)}
          </span>
        ))}
      </span>
    );
  return (
    <Fold class="sources" summary={summary} open={sources.length > 0 && sources.length <= MAX_OPEN_SOURCES}>
      {() => (
        <>
          {sources.length > 0 && <SourceList sources={sources} isNumbered />}
          {coverage.unusedCount > 0 && (
            <Fold class="unused" summary={t('{0} not cited', formatCount(coverage.unusedCount))}>
              {() => (
                <>
                  <SourceList sources={coverage.unused} />
                  {coverage.unusedCount > coverage.unused.length && (
                    <div class="muted">
                      {t('and {0} more', formatCount(coverage.unusedCount - coverage.unused.length))}
                    </div>
                  )}
                </>
              )}
            </Fold>
          )}
        </>
      )}
    </Fold>
  );
}

function SourceList({ sources, isNumbered }: { sources: SourceLink[]; isNumbered?: boolean }): VNode {
  const { openSource } = useContext(AnswerActionsContext);
  return (
    <ul class="source-list">
      {sources.map((source, i) => (
        <li>
          <button type="button" class="source-link" title={source.title} onClick={() => openSource(source)}>
            {isNumbered && <span class="source-number">{i + 1}</span>}
            <Icon icon={source.place.list === 'documents' ? 'file' : 'tools'} />
            <span class="clipped">{source.title}</span>
          </button>
          <OriginLink source={source} />
        </li>
      ))}
    </ul>
  );
}

export function OriginLink({ source }: { source: SourceLink }): VNode | null {
  const { openOrigin } = useContext(AnswerActionsContext);
  if (!source.origin) return null;
  return (
    <Button kind="link" icon="go-to-file" title={t('Open {0}', source.origin)} onClick={() => openOrigin(source)}>
      {source.origin}
    </Button>
  );
}

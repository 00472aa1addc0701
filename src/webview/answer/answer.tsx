import './answer.css';
import { t } from '@vscode/l10n';
import type { ComponentChildren, VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { AnswerView, CitedSource, CoverageView, PassageView, SourceLink, VerdictsView } from '../../view/types';
import { Button, Fold, Icon, Meter } from '../controls';
import { formatCount } from '../figures';
import { Markdown } from '../markdown/markdown';
import { AnswerActionsContext } from './actions';
import { describeRetrieval, SUPPORT_ICONS } from './support';

/** A longer list of sources starts folded. */
const MAX_OPEN_SOURCES = 6;

interface AnswerProps {
  answer: AnswerView;
  /** The kind of passage that starts unfolded. Content is never folded. */
  unfolded?: PassageView['kind'];
  /** A citation to unfold. */
  focus?: { id: string };
  isArriving?: boolean;
  /** Buttons for the line that sums up its claims. */
  children?: ComponentChildren;
}

/** Prose with clickable citations, and its sources. It needs an `AnswerActionsContext` above it, and nothing else. */
export function Answer({ answer, unfolded, focus, isArriving = false, children }: AnswerProps): VNode {
  return (
    <>
      {answer.passages.map(({ kind, text, claims }, i) => {
        const focused = focus && claims.find(({ id }) => id === focus.id);
        const prose = <Markdown key={i} {...{ text, claims, focused, isArriving }} />;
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
      {answer.verdicts && <Verdicts verdicts={answer.verdicts}>{children}</Verdicts>}
      <Retrievals answer={answer} />
      {answer.coverage && <Sources answer={answer} coverage={answer.coverage} />}
    </>
  );
}

function Verdicts({ verdicts, children }: { verdicts: VerdictsView; children: ComponentChildren }): VNode {
  const { supported, doubted, unchecked } = verdicts;
  const counts = [
    { support: 'supported', count: supported, text: t('{0} supported', formatCount(supported)) },
    { support: 'unsupported', count: doubted, text: t('{0} doubted', formatCount(doubted)) },
    { support: 'unknown', count: unchecked, text: t('{0} unchecked', formatCount(unchecked)) },
  ] as const;
  return (
    <div class="facts verdicts">
      {counts
        .filter(({ count }) => count > 0)
        .map(({ support, text }) => (
          <span class={`tally ${support}`}>
            <Icon icon={SUPPORT_ICONS[support]} />
            {text}
          </span>
        ))}
      {children}
    </div>
  );
}

/** What a search of the folder found for each doubted claim. */
function Retrievals({ answer }: { answer: AnswerView }): VNode | null {
  const items = answer.passages.flatMap(({ text, claims }) =>
    claims
      .filter(({ retrieval }) => retrieval)
      .map((claim) => (
        <li>
          <div class="clipped">{text.slice(claim.start, claim.end)}</div>
          <div class="muted">{describeRetrieval(claim)}</div>
        </li>
      )),
  );
  return items.length > 0 ? <ul class="retrievals">{items}</ul> : null;
}

function Sources({ answer: { sources, passages }, coverage }: { answer: AnswerView; coverage: CoverageView }): VNode {
  const citations = passages.flatMap(({ claims }) => claims.filter(({ isCited }) => isCited));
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
      </span>
    );
  return (
    <Fold class="sources" summary={summary} open={sources.length > 0 && sources.length <= MAX_OPEN_SOURCES}>
      {() => (
        <>
          {sources.length > 0 && <SourceList sources={sources} />}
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

function SourceList({ sources }: { sources: (SourceLink & Partial<CitedSource>)[] }): VNode {
  const { openSource } = useContext(AnswerActionsContext);
  const icons = { document: 'file', result: 'tools', pasted: 'comment' };
  return (
    <ul class="source-list">
      {sources.map((source) => (
        <li>
          <button type="button" class="source-link" title={source.title} onClick={() => openSource(source)}>
            {source.label && <span class="source-number">{source.label}</span>}
            <Icon icon={source.webPage ? 'globe' : icons[source.kind]} />
            <span class="clipped">{source.title}</span>
          </button>
          <OriginLink source={source} claim={source.claim} />
        </li>
      ))}
    </ul>
  );
}

/** With the id of a claim, it leads to that claim's passage. */
export function OriginLink({ source, claim }: { source: SourceLink; claim?: string }): VNode | null {
  const { openOrigin } = useContext(AnswerActionsContext);
  if (!source.origin) return null;
  return (
    <Button
      kind="link"
      icon={source.webPage ? 'link-external' : 'go-to-file'}
      title={t('Open {0}', source.webPage ?? source.origin)}
      onClick={() => openOrigin(source, claim)}
    >
      {source.origin}
    </Button>
  );
}

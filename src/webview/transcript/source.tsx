import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { ImageView, SharedView, SourceView } from '../../view/types';
import { OriginLink } from '../answer/answer';
import { Button, Fold, Icon, IconButton } from '../controls';
import { formatCount } from '../figures';
import { Gradual } from '../gradual';
import { Marked } from '../marked';
import { ChatContext, EditingContext, useChat } from './context';
import type { Focus } from './model';

const GUESSED_ITEM_HEIGHT = 60;

export function RevealButton({ pointer }: { pointer: string }): VNode {
  const { post } = useContext(ChatContext);
  return <IconButton icon="json" label={t('Reveal in File')} onClick={() => post({ type: 'reveal', pointer })} />;
}

/** Names the other file that a value is written in, and opens it there. */
export function SharedLink({ shared }: { shared: SharedView | undefined }): VNode | null {
  const { post } = useContext(ChatContext);
  if (!shared) return null;
  return (
    <button
      type="button"
      class="shared-link"
      title={t('Shared from {0}. Open that file to change it.', shared.file)}
      onClick={() => post({ type: 'reveal', pointer: shared.pointer })}
    >
      <Icon icon="link" />
      <span class="clipped">{shared.file}</span>
    </button>
  );
}

export function Document({ view: source }: { view: SourceView }): VNode {
  const editing = useContext(EditingContext);
  const focus = useFocusOn(source);
  const form = useChat(({ forms }) => forms?.find(({ pointer }) => pointer === source.pointer)?.id);
  const summary = (
    <>
      <Icon icon={source.shared ? 'link' : 'file'} />
      <span class="clipped">{source.title}</span>
      <span class="trailing muted">{source.citedCount > 0 && t('cited {0}×', formatCount(source.citedCount))}</span>
    </>
  );
  const body = <SourceBody source={source} focus={focus} />;
  return (
    <div class={`source document${focus ? ' selected' : ''}`} data-source={source.key} tabIndex={-1}>
      <Fold summary={summary} openFor={form ?? focus}>
        {() => (
          <>
            {editing ? <editing.Editable pointer={source.pointer}>{body}</editing.Editable> : body}
            <div class="source-foot">
              <OriginLink source={focus?.target?.source ?? source} claim={focus?.claim} />
              <SharedLink shared={source.shared} />
              <div class="actions">
                {editing ? <editing.DocumentActions source={source} /> : <RevealButton pointer={source.pointer} />}
              </div>
            </div>
          </>
        )}
      </Fold>
    </div>
  );
}

export function ResultItem({ source }: { source: SourceView }): VNode {
  const focus = useFocusOn(source);
  return (
    <Gradual class="result-item" height={GUESSED_ITEM_HEIGHT} isUrgent={focus !== undefined}>
      <div class={`source item${focus ? ' selected' : ''}`} data-source={source.key} tabIndex={-1}>
        {source.heading && <div class="source-heading">{source.heading}</div>}
        <SourceBody source={source} focus={focus} />
        <OriginLink source={focus?.target?.source ?? source} claim={focus?.claim} />
      </div>
    </Gradual>
  );
}

/** The passages that were found in a message's text, as its answers' marks see them. */
export function PastedSources({ sources }: { sources: SourceView[] }): VNode {
  const summary =
    sources.length === 1 ? t('1 passage to cite') : t('{0} passages to cite', formatCount(sources.length));
  return <FoldedSources {...{ sources, summary }} />;
}

/** Sources that a message holds. They unfold when one of them is opened. */
export function FoldedSources({ sources, summary }: { sources: SourceView[]; summary: string }): VNode {
  const focus = useChat(({ focus }) =>
    focus?.kind === 'source' && sources.some(({ key }) => key === focus.key) ? focus : undefined,
  );
  return (
    <Fold class="sources pasted" summary={summary} openFor={focus}>
      {() => sources.map((source) => <ResultItem key={source.key} source={source} />)}
    </Fold>
  );
}

export function Picture({ image }: { image: ImageView }): VNode {
  if ('data' in image) return <img class="picture" src={image.data} alt={t('An image in the message')} />;
  return (
    <div
      class="unloaded-image"
      title={image.isFile ? image.address : t('This image is not loaded: {0}', image.address)}
    >
      <Icon icon={image.isFile ? 'file' : 'file-media'} /> {image.address}
    </div>
  );
}

type SourceFocus = Extract<Focus, { kind: 'source' }>;

/** The highlight is a range of the text that was opened, so it goes when another text comes to have that key. */
function useFocusOn({ key, hash }: SourceView): SourceFocus | undefined {
  return useChat(({ focus }) =>
    focus?.kind === 'source' && focus.key === key && focus.hash === hash ? focus : undefined,
  );
}

function SourceBody({ source, focus }: { source: SourceView; focus: SourceFocus | undefined }): VNode {
  const model = useContext(ChatContext);
  const { text, citedBy, citedCount } = source;
  const target = focus?.target;
  return (
    <>
      {source.media && <Picture image={source.media} />}
      <div class={source.isData ? 'source-text data' : 'source-text'} dir="auto">
        <Marked text={text} marks={target?.matches ?? []} />
        {source.isCut && '…'}
      </div>
      {target?.matches.some(({ start }) => start >= text.length) && (
        <div class="source-text" dir="auto">
          <Marked {...target.excerpt} />
        </div>
      )}
      {source.isCut && (
        <Button kind="link" onClick={() => model.post({ type: 'reveal', pointer: source.pointer })}>
          {t('Show the rest in the file')}
        </Button>
      )}
      {citedCount > 0 && (
        <div class="cited-by">
          <span class="muted">{t('Cited by')}</span>
          {citedBy.map(({ id, row, text }) => (
            <button
              type="button"
              class="citing clipped"
              title={t('Go to this citation')}
              aria-current={id === focus?.claim}
              onClick={() => model.openCitation(id, row)}
            >
              {text || '…'}
            </button>
          ))}
          {citedCount > citedBy.length && (
            <span class="muted">{t('and {0} more', formatCount(citedCount - citedBy.length))}</span>
          )}
        </div>
      )}
    </>
  );
}

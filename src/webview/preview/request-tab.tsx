import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { FromRequestTab } from '../../view/protocol';
import type { RequestView } from '../../view/types';
import type { Channel } from '../channel';
import { Button, CopyButton, Note, Notice } from '../controls';
import { formatCount } from '../figures';
import { RequestBody } from './request-body';

export function RequestTab({ channel }: { channel: Channel<RequestView, FromRequestTab> }): VNode | null {
  const [built, setBuilt] = useState<RequestView>();
  useLayoutEffect(() => channel.listen(setBuilt), [channel]);
  if (!built) return null;
  if (!built.ok) {
    const choose = <Button onClick={() => channel.post({ type: 'select-endpoint' })}>{t('Select Endpoint')}</Button>;
    return (
      <div class="column">
        <Notice kind="info" actions={built.kind === 'setup' && choose}>
          {built.message}
        </Notice>
      </div>
    );
  }
  const view = built.value;
  return (
    <>
      <div class="toolbar request-line">
        <span class="badge">POST</span>
        <span class="request-url clipped" title={view.url}>
          {view.url}
        </span>
        <div class="actions">
          <CopyButton label={t('Copy the Body')} onCopy={() => channel.post({ type: 'copy' })} />
        </div>
      </div>
      <div class="scroller" tabIndex={0} role="region" aria-label={t('Request body')}>
        <div class="request">
          {view.isStale && (
            <Notice
              kind="warning"
              actions={<Button onClick={() => channel.post({ type: 'refresh' })}>{t('Refresh')}</Button>}
            >
              {t('The file has changed since this request was built.')}
            </Notice>
          )}
          {view.isPast && <Note>{t('The chat ends on an answer. This is the request for that answer.')}</Note>}
          {view.notes.map((note) => (
            <Note>{note}</Note>
          ))}
          {view.omitted > 0 && (
            <Note>{t('The last {0} characters are not shown. Copy takes all of it.', formatCount(view.omitted))}</Note>
          )}
          {view.added.length > 0 && (
            <Note>
              <span class="added">{t('added by Chatfile')}</span>
            </Note>
          )}
          <RequestBody text={view.body} marks={view.added} />
        </div>
      </div>
    </>
  );
}

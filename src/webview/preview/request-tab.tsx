import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { FromRequestTab } from '../../view/protocol';
import type { RequestView } from '../../view/types';
import type { Channel } from '../channel';
import { Button, CopyButton, Icon, Notice } from '../controls';
import { formatCount } from '../figures';
import { RequestBody } from './request-body';

export function RequestTab({ channel }: { channel: Channel<RequestView, FromRequestTab> }): VNode | null {
  const [view, setView] = useState<RequestView>();
  useLayoutEffect(() => channel.listen(setView), [channel]);
  if (!view) return null;
  if ('problem' in view) {
    const choose = <Button onClick={() => channel.post({ type: 'select-endpoint' })}>{t('Select Endpoint')}</Button>;
    return (
      <div class="column">
        <Notice kind="info" actions={view.needsEndpoint && choose}>
          {view.problem}
        </Notice>
      </div>
    );
  }
  const notes = [
    ...(view.isPast ? [t('The chat ends on an answer. This is the request for that answer.')] : []),
    ...view.notes,
    ...(view.omitted > 0
      ? [t('The last {0} characters are not shown. Copy takes all of it.', formatCount(view.omitted))]
      : []),
  ];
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
          {notes.map((note) => (
            <div class="note muted">
              <Icon icon="info" />
              <span>{note}</span>
            </div>
          ))}
          {view.added.length > 0 && (
            <div class="note muted">
              <Icon icon="info" />
              <span class="added">{t('added by Chatfile')}</span>
            </div>
          )}
          <RequestBody text={view.body} marks={view.added} />
        </div>
      </div>
    </>
  );
}

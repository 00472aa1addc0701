import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { TurnView } from '../../view/types';
import { Answer } from '../answer/answer';
import { CopyButton, Icon, Notice } from '../controls';
import { formatCost } from '../figures';
import { Call, PartialCall } from './call';
import { ClaimActions } from './claim-actions';
import { ChatContext, EditingContext, useChat } from './context';
import type { PartialTurn } from './partial-turn';
import { FoldedSources, PastedSources, Picture, RevealButton, SharedLink } from './source';

const ROLE_ICONS = { system: 'settings', developer: 'code', user: 'account', assistant: 'sparkle', tool: 'tools' };

function nameOf(role: TurnView['role']): string {
  const names = {
    system: t('System'),
    developer: t('Developer'),
    user: t('User'),
    assistant: t('Assistant'),
    tool: t('Result with no call'),
  };
  return role ? names[role] : t('Unknown role');
}

export function Turn({ view: turn }: { view: TurnView | PartialTurn }): VNode {
  const { actions } = useContext(ChatContext);
  const editing = useContext(EditingContext);
  const focus = useChat(({ focus }) =>
    focus?.kind === 'citation' && turn.passages.some(({ claims }) => claims.some(({ id }) => id === focus.id))
      ? focus
      : undefined,
  );
  const isPartial = 'partialCalls' in turn;
  const isArriving = useChat(({ run }) => isPartial && run?.running === true);
  const latestKind = isPartial && turn.partialCalls.length === 0 ? turn.passages.at(-1)?.kind : undefined;
  const content = turn.passages.map(({ kind, text }) => (kind === 'content' ? text : '')).join('');
  const cost = formatCost(turn.cost);
  const isEmpty =
    turn.passages.length + turn.images.length + turn.calls.length === 0 &&
    !turn.data &&
    !turn.hostedCalls &&
    !isPartial;
  const body = (
    <div class="turn-body">
      {turn.hostedCalls?.map(({ name, arguments: args }) => (
        <div class="muted clipped" title={args}>
          <Icon icon="cloud" /> {name} {args}
        </div>
      ))}
      <Answer answer={turn} unfolded={latestKind ?? (editing ? undefined : 'plan')} {...{ focus, isArriving }}>
        <ClaimActions turn={turn} />
      </Answer>
      {turn.pasted && <PastedSources sources={turn.pasted} />}
      {turn.images.map((image) => (
        <Picture image={image} />
      ))}
      {turn.data && <pre class="arguments">{turn.data}</pre>}
      {isEmpty && <div class="muted">{t('(empty)')}</div>}
    </div>
  );
  return (
    <article
      class={`turn ${turn.role ?? ''}${isPartial ? ' partial' : ''}`}
      aria-label={isPartial ? t('Unfinished reply') : nameOf(turn.role)}
      aria-busy={isArriving}
    >
      <div class="turn-head">
        <Icon icon={turn.role ? ROLE_ICONS[turn.role] : 'question'} />
        <span class="role">{nameOf(turn.role)}</span>
        {!isPartial && <SharedLink shared={turn.shared} />}
        {isPartial && !isArriving && <span class="muted clipped">{t('unfinished, not saved')}</span>}
        <div class="actions">
          {content && !isArriving && <CopyButton onCopy={() => actions.copy(content)} />}
          {!isPartial && (editing ? <editing.TurnActions turn={turn} /> : <RevealButton pointer={turn.pointer} />)}
        </div>
      </div>
      {editing ? (
        <editing.Editable pointer={turn.pointer} canResend={turn.role === 'user'}>
          {body}
        </editing.Editable>
      ) : (
        body
      )}
      {turn.reported && <FoldedSources sources={turn.reported} summary={t('Quoted by the provider')} />}
      {turn.calls.map((call, i) => (
        <Call key={i} call={call} />
      ))}
      {isPartial && turn.partialCalls.map((call) => <PartialCall {...{ call, isArriving }} />)}
      {turn.cutBy && (
        <Notice kind="warning">
          {turn.cutBy === 'length'
            ? t('The token limit cut this reply short.')
            : t('A content filter cut this reply short.')}
        </Notice>
      )}
      {(cost || turn.model) && (
        <div class="turn-foot muted" title={t('The model, its tokens in and out, and its time')}>
          {turn.model && <span class="clipped">{turn.model}</span>}
          <span>{cost}</span>
        </div>
      )}
    </article>
  );
}

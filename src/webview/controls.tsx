import { t } from '@vscode/l10n';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';

/** A codicon. It is decoration, so what it means must be said beside it. */
export function Icon({ icon, spin }: { icon: string; spin?: boolean }): VNode {
  return <span class={`codicon codicon-${icon}${spin ? ' spinning' : ''}`} aria-hidden="true" />;
}

interface IconButtonProps {
  icon: string;
  label: string;
  onClick: () => void;
  pressed?: boolean;
  disabled?: boolean;
}

export function IconButton({ icon, label, onClick, pressed, disabled }: IconButtonProps): VNode {
  return (
    <button
      type="button"
      class="icon-button"
      title={label}
      aria-label={label}
      aria-pressed={pressed}
      {...{ disabled, onClick }}
    >
      <Icon icon={icon} />
    </button>
  );
}

interface ButtonProps {
  children: ComponentChildren;
  onClick: () => void;
  kind?: 'primary' | 'secondary' | 'link';
  icon?: string;
  title?: string;
  disabled?: boolean;
}

export function Button({ children, kind = 'secondary', icon, ...attributes }: ButtonProps): VNode {
  return (
    <button type="button" class={kind === 'link' ? 'link' : `button ${kind}`} {...attributes}>
      {icon && <Icon icon={icon} />}
      <span>{children}</span>
    </button>
  );
}

export function CopyButton({ onCopy, label = t('Copy') }: { onCopy: () => void; label?: string }): VNode {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);
  const copy = (): void => {
    onCopy();
    setCopied(true);
  };
  return <IconButton icon={copied ? 'check' : 'copy'} label={copied ? t('Copied') : label} onClick={copy} />;
}

/** A bar that is filled to a share, from 0 to 1. It is decoration, so the figure must stand beside it. */
export function Meter({ share }: { share: number }): VNode {
  return (
    <span class="meter" aria-hidden="true">
      <span style={{ width: `${share * 100}%` }} />
    </span>
  );
}

interface NoticeProps {
  kind: 'info' | 'warning' | 'error';
  children: ComponentChildren;
  actions?: ComponentChildren;
}

export function Notice({ kind, children, actions }: NoticeProps): VNode {
  return (
    <div class={`notice ${kind}`} role={kind === 'error' ? 'alert' : 'status'}>
      <Icon icon={kind} />
      <div class="notice-body">
        <div class="notice-text">{children}</div>
        {actions && <div class="buttons">{actions}</div>}
      </div>
    </div>
  );
}

/** A quiet remark, where a notice would be too loud. */
export function Note({ icon = 'info', children }: { icon?: string; children: ComponentChildren }): VNode {
  return (
    <div class="note muted">
      <Icon icon={icon} />
      <span>{children}</span>
    </div>
  );
}

interface FoldProps {
  summary: ComponentChildren;
  /** A function, so that what is folded away costs nothing. */
  children: () => ComponentChildren;
  /** Whether it starts open. When this changes, it overrides the user's last choice. */
  open?: boolean;
  /** Opens it each time that this takes a new value other than `undefined`. */
  openFor?: unknown;
  /** Buttons at the end of the summary's line. */
  actions?: ComponentChildren;
  class?: string;
}

export function Fold({ summary, children, open = false, openFor, actions, class: name = '' }: FoldProps): VNode {
  const [choice, setChoice] = useState<{ isOpen: boolean; open: boolean; openFor: unknown }>();
  const wasAsked = openFor !== undefined && openFor !== choice?.openFor;
  const isOpen = wasAsked || (choice?.open === open ? choice.isOpen : open);
  // Closing it again when the reason has passed would move the page under the reader.
  if (wasAsked) setChoice({ isOpen, open, openFor });
  return (
    <div class={`fold ${name}`}>
      <div class="fold-line">
        <button
          type="button"
          class="fold-toggle"
          aria-expanded={isOpen}
          onClick={() => setChoice({ isOpen: !isOpen, open, openFor })}
        >
          <Icon icon={isOpen ? 'chevron-down' : 'chevron-right'} />
          {summary}
        </button>
        {actions && <div class="actions">{actions}</div>}
      </div>
      {isOpen && <div class="fold-body">{children()}</div>}
    </div>
  );
}

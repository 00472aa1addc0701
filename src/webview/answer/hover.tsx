import { t } from '@vscode/l10n';
import { render, type VNode } from 'preact';
import type { ClaimView, TargetView } from '../../view/types';
import { Icon } from '../controls';
import { Marked } from '../marked';
import { describeRetrieval, describeState, describeSupport, SUPPORT_ICONS } from './support';

interface HoverContent {
  claim: ClaimView;
  targets: TargetView[];
}

const SHOW_DELAY_MS = 250;
/** Long enough to move the pointer onto the hover. */
const HIDE_DELAY_MS = 200;
const MAX_TARGETS = 8;
const GAP = 6;

// A page has one hover, outside its component tree, so that showing it draws nothing else again.
let element: HTMLElement | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

export function hoverHandlers(content: HoverContent): Record<string, (event: MouseEvent) => void> {
  return {
    onMouseEnter: ({ target, clientY }) => after(SHOW_DELAY_MS, () => show(target as Element, content, clientY)),
    onMouseLeave: () => after(HIDE_DELAY_MS, hideHover),
    // Focus may scroll the page first, which would close the hover.
    onFocus: ({ target }) => {
      if ((target as Element).matches(':focus-visible')) after(SHOW_DELAY_MS, () => show(target as Element, content));
    },
    onBlur: hideHover,
  };
}

export function hideHover(): void {
  clearTimeout(timer);
  if (element) element.hidden = true;
}

function after(delay: number, act: () => void): void {
  clearTimeout(timer);
  timer = setTimeout(act, delay);
}

function show(anchor: Element, content: HoverContent, pointerY = 0): void {
  const lines = [...anchor.getClientRects()];
  const line = lines.find(({ bottom }) => bottom >= pointerY) ?? lines[0];
  if (!line) return;
  element ??= createElement();
  render(<Hover {...content} />, element);
  element.hidden = false;
  element.scrollTop = 0;
  const { offsetWidth: width, offsetHeight: height } = element;
  const fitsAbove = line.top - GAP - height >= 0;
  const top = fitsAbove ? line.top - GAP - height : Math.min(line.bottom + GAP, Math.max(0, innerHeight - height));
  element.style.top = `${top}px`;
  element.style.left = `${Math.max(GAP, Math.min(line.left - 2 * GAP, innerWidth - width - GAP))}px`;
}

function createElement(): HTMLElement {
  const hover = Object.assign(document.createElement('div'), { className: 'hover', role: 'tooltip' });
  hover.addEventListener('mouseenter', () => clearTimeout(timer));
  hover.addEventListener('mouseleave', () => after(HIDE_DELAY_MS, hideHover));
  addEventListener(
    'scroll',
    ({ target }) => (hover.hidden ||= !(target instanceof Node && hover.contains(target))),
    true,
  );
  const closeOnEscape = (press: KeyboardEvent): void => {
    if (press.key !== 'Escape' || hover.hidden) return;
    press.stopPropagation();
    hideHover();
  };
  addEventListener('keydown', closeOnEscape, true);
  return document.body.appendChild(hover);
}

/** The verdict comes first, and the sources scroll under it. */
function Hover({ claim, targets }: HoverContent): VNode {
  const found = targets.filter(({ source }) => source);
  const retrieval = describeRetrieval(claim);
  return (
    <>
      <div class="hover-row hover-status">
        <Verdict icon={SUPPORT_ICONS[claim.support]} text={describeSupport(claim)} />
        {claim.support !== 'dangling' && found.length < targets.length && (
          <Verdict icon="error" text={describeState(targets.find(({ source }) => !source)!)!} />
        )}
        {retrieval && <Verdict icon="search" text={retrieval} />}
        {!claim.isCited && (
          <Verdict icon="info" text={found.length > 0 ? t('Not cited. This comes closest:') : t('Not cited.')} />
        )}
      </div>
      {found.slice(0, MAX_TARGETS).map((target) => {
        const { title, origin } = target.source!;
        const state = describeState(target);
        return (
          <div class="hover-row">
            <div class="hover-title">
              {target.label && <span class="source-number">{target.label}</span>}
              <strong class="clipped">{title}</strong>
            </div>
            {origin && <div class="muted">{origin}</div>}
            <div class="excerpt" dir="auto">
              <Marked {...target.excerpt} />
            </div>
            {state && <Verdict icon={target.state === 'moved' ? 'info' : 'warning'} text={state} />}
          </div>
        );
      })}
      {found.length > MAX_TARGETS && (
        <div class="hover-row muted">{t('{0} more sources', found.length - MAX_TARGETS)}</div>
      )}
    </>
  );
}

function Verdict({ icon, text }: { icon: string; text: string }): VNode {
  return (
    <div class="verdict">
      <Icon icon={icon} />
      <span>{text}</span>
    </div>
  );
}

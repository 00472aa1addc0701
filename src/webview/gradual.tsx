import type { RefObject, VNode } from 'preact';
import { flushSync } from 'preact/compat';
import { useLayoutEffect, useReducer, useRef } from 'preact/hooks';

/** In pixels. This much is drawn with no wait in each frame, so an ordinary chat never waits at all. */
const HEIGHT_AT_ONCE = 2000;
/** Script time in each frame for the parts that wait. The browser needs about as long again to lay them out. */
const IN_SIGHT_MS = 12;
const OUT_OF_SIGHT_MS = 5;

const waiting = new Map<Element, () => void>();
let heightDrawn = 0;
let isFrameDue = false;

interface GradualProps {
  children: VNode;
  /** A guess, in pixels. It holds the part's place, and stands for the cost of drawing it. */
  height: number;
  /** The reader is being taken to it, so it cannot wait. */
  isUrgent?: boolean;
  class?: string;
  elementRef?: RefObject<HTMLDivElement | null>;
}

/**
 * One of many parts that would stall the page if all were drawn in one frame. Until its turn comes, it shows what it
 * showed before. The parts nearest the viewport go first, and all are drawn in the end, so Find and Tab reach them.
 */
export function Gradual({ children, height, isUrgent, class: name = '', elementRef }: GradualProps): VNode {
  const ownRef = useRef<HTMLDivElement>(null);
  const element = elementRef ?? ownRef;
  const shown = useRef<VNode>(undefined);
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  if (shown.current !== children && (isUrgent || fitsInFrame(height))) shown.current = children;
  useLayoutEffect(() => {
    if (shown.current === children) return;
    const place = element.current!;
    waiting.set(place, () => {
      shown.current = children;
      redraw();
    });
    return () => void waiting.delete(place);
  });
  return (
    <div ref={element} class={`gradual ${name}`} style={{ '--height': `${height}px` }}>
      {shown.current}
    </div>
  );
}

function fitsInFrame(height: number): boolean {
  requestFrame();
  return (heightDrawn += height) <= HEIGHT_AT_ONCE;
}

function requestFrame(): void {
  if (!isFrameDue) requestAnimationFrame(drawWaiting);
  isFrameDue = true;
}

function drawWaiting(): void {
  isFrameDue = false;
  heightDrawn = 0;
  const start = performance.now();
  const parts = [...waiting].map(([place, draw]) => ({ draw, distance: distanceFromSight(place) }));
  for (const { draw, distance } of parts.sort((a, b) => a.distance - b.distance)) {
    flushSync(draw);
    if (performance.now() - start > (distance === 0 ? IN_SIGHT_MS : OUT_OF_SIGHT_MS)) break;
  }
  if (waiting.size > 0) requestFrame();
}

function distanceFromSight(element: Element): number {
  const { top, bottom } = element.getBoundingClientRect();
  return Math.max(0, -bottom, top - innerHeight);
}

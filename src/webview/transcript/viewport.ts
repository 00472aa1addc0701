import type { ListName, Place } from '../../view/types';
import { Store } from '../store';

/** Gives the scroll position that it wants, if it can tell yet. */
type Goal = (scroller: HTMLElement) => number | undefined;

const NEAR_END = 24;
const MARGIN = 48;
/** A call that waits for the user must not be pushed out of sight by those after it. */
const END: Goal = (scroller) => {
  const waiting = scroller.querySelector('.call.asking');
  return waiting ? boxOf(scroller, waiting).top - MARGIN : scroller.scrollHeight;
};

/**
 * Scrolls the transcript. Rows arrive late and change size, so a request to scroll is kept as a goal and met again after
 * each change, until the user scrolls. Following a stream is the goal of staying at the end.
 */
export class Viewport extends Store<{ isAtEnd: boolean }> {
  scroller: HTMLElement | undefined;
  private goal: Goal | undefined;
  private expectedTop = 0;

  constructor(private readonly onUserScroll: (place: Place | 'top', fraction: number) => void) {
    super({ isAtEnd: true });
  }

  attach(scroller: HTMLElement): () => void {
    this.scroller = scroller;
    const observer = new ResizeObserver(() => this.meetGoal());
    observer.observe(scroller);
    observer.observe(scroller.firstElementChild!);
    scroller.addEventListener('scroll', () => this.noticeScroll());
    // What the reader unfolds must stay under the pointer.
    const release = ({ target }: Event): void => {
      if ((target as Element).closest('.fold-toggle')) this.release();
    };
    scroller.addEventListener('click', release, true);
    return () => observer.disconnect();
  }

  stayAtEnd(): void {
    this.setGoal(END);
  }

  release(): void {
    this.setGoal(undefined);
  }

  /** Follows the editor. Without `fraction`, a row that is in sight stays where it is. */
  follow(place: Place | 'top', fraction?: number): void {
    if (fraction === undefined && this.goal === END) return;
    this.setGoal((scroller) => {
      const box = place === 'top' ? undefined : boxOfRow(scroller, place);
      if (!box) return 0;
      if (fraction !== undefined) return box.top + box.height * fraction;
      const isInSight = box.top + box.height > scroller.scrollTop + MARGIN && box.top < bottomOf(scroller) - MARGIN;
      return isInSight ? undefined : box.top - MARGIN;
    });
  }

  /** Brings an element of a row into sight, with its first highlight, and gives it the focus. */
  open(place: Place, selector: string): void {
    let hasFocused = false;
    const goal: Goal = (scroller) => {
      const element = scroller.querySelector<HTMLElement>(selector);
      if (!element) return boxOfRow(scroller, place)?.top;
      if (!hasFocused) element.focus({ preventScroll: true });
      hasFocused = true;
      const { top, height } = boxOf(scroller, element);
      const mark = boxOf(scroller, element.querySelector('mark') ?? element).top;
      if (top >= scroller.scrollTop && top + height <= bottomOf(scroller)) return undefined;
      return Math.max(top - MARGIN, mark - scroller.clientHeight / 2);
    };
    // What holds the element is unfolded before the next frame.
    this.release();
    requestAnimationFrame(() => this.setGoal(goal));
  }

  private setGoal(goal: Goal | undefined): void {
    this.goal = goal;
    this.expectedTop = this.scroller?.scrollTop ?? 0;
    this.meetGoal();
  }

  private meetGoal(): void {
    const { scroller } = this;
    if (!scroller?.clientHeight) return;
    const top = this.goal?.(scroller);
    if (top !== undefined) scroller.scrollTop = top;
    this.expectedTop = scroller.scrollTop;
    this.settle(scroller);
  }

  private noticeScroll(): void {
    const scroller = this.scroller!;
    const expected = Math.min(this.expectedTop, scroller.scrollHeight - scroller.clientHeight);
    if (!scroller.clientHeight || Math.abs(scroller.scrollTop - expected) < 2) return;
    const isDownward = scroller.scrollTop > this.expectedTop;
    this.expectedTop = scroller.scrollTop;
    this.goal = isDownward && isAtEnd(scroller) ? END : undefined;
    this.settle(scroller);
    this.onUserScroll(...topRow(scroller));
  }

  private settle(scroller: HTMLElement): void {
    // The browser's own anchoring would look like the user's scrolling.
    scroller.classList.toggle('steered', this.goal !== undefined);
    if (isAtEnd(scroller) !== this.state.isAtEnd) this.set({ isAtEnd: isAtEnd(scroller) });
  }
}

function bottomOf(scroller: HTMLElement): number {
  return scroller.scrollTop + scroller.clientHeight;
}

function isAtEnd(scroller: HTMLElement): boolean {
  return scroller.scrollHeight - bottomOf(scroller) < NEAR_END;
}

interface Box {
  top: number;
  height: number;
}

function boxOf(scroller: HTMLElement, element: Element): Box {
  const { top, height } = element.getBoundingClientRect();
  return { top: top - scroller.getBoundingClientRect().top + scroller.scrollTop, height };
}

/** An element stands for the rows from `data-row`, as many as `data-count`: one row, or a page that is not drawn. */
function rowsIn(scroller: HTMLElement): { element: Element; list: ListName; row: number; count: number }[] {
  return [...scroller.querySelectorAll<HTMLElement>('[data-row]')].map((element) => {
    const { list, row, count = 1 } = element.dataset;
    return { element, list: list as ListName, row: Number(row), count: Number(count) };
  });
}

function boxOfRow(scroller: HTMLElement, place: Place): Box | undefined {
  const holder = rowsIn(scroller).findLast(({ list, row }) => list === place.list && row <= place.row);
  if (!holder) return undefined;
  const { top, height } = boxOf(scroller, holder.element);
  return { top: top + (height * (place.row - holder.row)) / holder.count, height: height / holder.count };
}

function topRow(scroller: HTMLElement): [Place | 'top', number] {
  const holder = rowsIn(scroller).findLast(({ element }) => boxOf(scroller, element).top <= scroller.scrollTop);
  if (!holder || scroller.scrollTop === 0) return ['top', 0];
  const { top, height } = boxOf(scroller, holder.element);
  const rows = Math.min(0.999, (scroller.scrollTop - top) / Math.max(1, height)) * holder.count;
  return [{ list: holder.list, row: holder.row + Math.floor(rows) }, rows % 1];
}

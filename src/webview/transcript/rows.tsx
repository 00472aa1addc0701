import type { FunctionComponent, VNode } from 'preact';
import { memo } from 'preact/compat';
import { useContext, useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import type { ListName, Rows } from '../../view/types';
import { ChatContext, useChat } from './context';
import { PAGE_ROWS } from './model';

/** A list up to this long is drawn whole in idle time, so that Find and a screen reader reach all of it. */
const WHOLE_LIST_ROWS = 256;
const GUESSED_ROW_HEIGHT: Record<ListName, number> = { documents: 28, turns: 110 };

interface ListProps<List extends ListName> {
  list: List;
  Row: FunctionComponent<{ view: Rows[List] }>;
}

/** Draws the pages of a list that are near the viewport, and leaves space for the others. */
export function RowList<List extends ListName>({ list, Row }: ListProps<List>): VNode {
  const model = useContext(ChatContext);
  const count = useChat(() => model.countOf(list));
  const pageCount = Math.ceil(count / PAGE_ROWS);
  // The page after the last is wanted too, so that a new row arrives along with the count that includes it.
  useLayoutEffect(() => model.want(list, pageCount, true), [model, list, pageCount]);
  return (
    <>
      {Array.from({ length: pageCount }, (_, page) => (
        <Page
          key={page}
          {...{ list, Row, page }}
          size={Math.min(PAGE_ROWS, count - page * PAGE_ROWS)}
          isKept={count <= WHOLE_LIST_ROWS}
        />
      ))}
    </>
  );
}

interface PageProps<List extends ListName> extends ListProps<List> {
  page: number;
  size: number;
  isKept: boolean;
}

function Page<List extends ListName>({ list, Row, page, size, isKept }: PageProps<List>): VNode {
  const model = useContext(ChatContext);
  const first = page * PAGE_ROWS;
  const isLoaded = useChat(() => model.rowAt(list, first) !== undefined);
  const element = useRef<HTMLDivElement>(null);
  const height = useRef<number>(undefined);
  useLayoutEffect(() => {
    const node = element.current!;
    const observer = new IntersectionObserver(
      (entries) => {
        const { isIntersecting, boundingClientRect } = entries.at(-1)!;
        // A hidden tab has no size, and a page that holds the focus or a form holds the user's work.
        if (isIntersecting) model.want(list, page, true);
        else if (!isKept && boundingClientRect.height > 0 && !node.querySelector(':focus, textarea')) {
          height.current = boundingClientRect.height;
          model.want(list, page, false);
        }
      },
      { root: node.closest('.scroller'), rootMargin: '600px 0px' },
    );
    observer.observe(node);
    return () => observer.disconnect();
  }, [model, list, page, isKept]);
  useEffect(() => {
    const timer = isKept ? setTimeout(() => model.want(list, page, true), 100 * page) : undefined;
    return () => clearTimeout(timer);
  }, [model, list, page, isKept]);
  return (
    <div ref={element}>
      {isLoaded ? (
        Array.from({ length: size }, (_, i) => <Slot key={i} list={list} Row={Row} row={first + i} />)
      ) : (
        <div
          data-list={list}
          data-row={first}
          data-count={size}
          style={{ height: `${height.current ?? size * GUESSED_ROW_HEIGHT[list]}px` }}
        />
      )}
    </div>
  );
}

const Slot = memo(<List extends ListName>({ list, Row, row }: ListProps<List> & { row: number }): VNode => {
  const model = useContext(ChatContext);
  const view = useChat(() => model.rowAt(list, row));
  return (
    <div data-list={list} data-row={row}>
      {view && <Row view={view} />}
    </div>
  );
});

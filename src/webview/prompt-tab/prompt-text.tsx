import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Range } from '../../json/parse';
import { BlockView } from './block';
import { blocksOf, startsOf, type Row } from './rows';

export interface Highlight {
  ranges: Range[];
  focus: number | undefined;
}

interface Props {
  rows: Row[];
  highlight: Highlight;
  showsSpaces: boolean;
  reveal: (offset: number, step?: -1 | 1) => void;
}

const FIRST_ROWS = 60;

export function PromptText({ rows, highlight, showsSpaces, reveal }: Props): VNode {
  const element = useRef<HTMLDivElement>(null);
  const starts = useMemo(() => startsOf(rows), [rows]);
  const blocks = useMemo(() => blocksOf(rows), [rows]);
  const rowElements = (): HTMLCollection => element.current!.getElementsByClassName('prompt-row');

  useLayoutEffect(() => {
    const { focus } = highlight;
    // Measuring lays the page out, which an edit must not pay for.
    if (focus === undefined) return;
    const row = rowElements()[starts.findLastIndex((start) => start <= focus)];
    const [box, page] = [row?.getBoundingClientRect(), element.current!.parentElement!.getBoundingClientRect()];
    if (box && (box.bottom < page.top + 10 || box.top > page.bottom - 10)) row!.scrollIntoView({ block: 'center' });
    // Only a move of the cursor scrolls, never an edit by itself.
  }, [highlight]);

  /** The offset in the prompt of a point of the page, if that is in a row. */
  const offsetOf = (node: Node, within: number): number | undefined => {
    const row = (node instanceof Element ? node : node.parentElement)?.closest('.prompt-row');
    if (!row) return undefined;
    const before = document.createRange();
    before.setStart(row, 0);
    before.setEnd(node, within);
    return starts[[...rowElements()].indexOf(row)]! + before.toString().length;
  };
  const onClick = ({ target }: MouseEvent): void => {
    const run = (target as Element).closest('.data, .control-in-data');
    if (run && getSelection()?.isCollapsed !== false) reveal(offsetOf(run, 0)!);
  };
  const onKeyDown = (press: KeyboardEvent): void => {
    if (press.shiftKey || (press.key !== 'ArrowLeft' && press.key !== 'ArrowRight')) return;
    press.preventDefault();
    const place = placeOf(highlight);
    if (press.key === 'ArrowLeft') reveal(place.start, -1);
    else reveal(place.end, 1);
  };
  // The browser would put a line break between rows, where the prompt may have none.
  const onCopy = (copy: ClipboardEvent): void => {
    const { startContainer, startOffset, endContainer, endOffset } = getSelection()!.getRangeAt(0);
    const text = rows.map((row) => row.text).join('');
    copy.clipboardData?.setData(
      'text/plain',
      text.slice(offsetOf(startContainer, startOffset), offsetOf(endContainer, endOffset)),
    );
    copy.preventDefault();
  };

  const markedIn = marker(highlight.ranges);
  return (
    <div
      class="prompt-text"
      role="region"
      tabIndex={0}
      aria-label={t('The prompt. The left and right arrows select its data in the file.')}
      ref={element}
      {...{ onClick, onKeyDown, onCopy }}
    >
      {blocks.map(({ start, rows }) => (
        <BlockView
          key={rows[0]!.key}
          rows={rows}
          marked={rows.map((row, i) => markedIn(row, starts[start + i]!))}
          showsSpaces={showsSpaces}
          isFirst={start < FIRST_ROWS}
        />
      ))}
    </div>
  );
}

/** The first unbroken stretch of the highlight. */
function placeOf({ ranges }: Highlight): Range {
  const [first = { start: 0, end: 0 }] = ranges;
  return ranges.reduce((place, { start, end }) => (start === place.end ? { ...place, end } : place), first);
}

/** For rows in order: which of each one's runs lie in the ranges. */
function marker(ranges: readonly Range[]): (row: Row, start: number) => string {
  let next = 0;
  const reaches = (start: number, end: number): boolean => {
    while (next < ranges.length && ranges[next]!.end <= start) next++;
    return (ranges[next]?.start ?? Infinity) < end;
  };
  return ({ runs, text }, start) => {
    if (!reaches(start, start + text.length)) return '';
    return runs.flatMap((run, i) => (reaches(start, (start += run.text.length)) ? i : [])).join();
  };
}

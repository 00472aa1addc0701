// A PDF has no tables or lines, only pieces of text at places. This puts the pieces back into lines and cells.

/** What PDF.js gives for each piece of text. */
export interface TextItem {
  str: string;
  transform: number[];
  width: number;
  fontName: string;
  hasEOL: boolean;
  /** The same object for all the text of one table cell, if the file tags its cells. */
  cell: object | undefined;
}

/** Text with no wide gap in it. Distances are in points; `top` and `bottom` grow down the page. */
export interface Box {
  text: string;
  left: number;
  right: number;
  top: number;
  bottom: number;
}

/** Text that stands side by side: a line of prose, or a table's row, whose cells may run over several lines. */
export interface Band {
  /** From left to right. */
  cells: Box[];
  /** In the file's own order, with its line ends, for when the band is in no table. */
  text: string;
  top: number;
  bottom: number;
}

/** In font sizes. Spaces between words are narrower, and the margins of two cells are wider. */
const CELL_GAP = 0.7;
const MARKER_GAP = 3;
/** Text that starts further up than this many lines begins a new column of the page, not the row's next cell. */
const MAX_CELL_LINES = 12;

const LIST_MARKER = /^(?:[^\p{L}\p{N}\s]|o|\(?(?:\d{1,2}|[a-z]|[ivx]+)[.)])\s*$/iu;
const FIGURE = /^[^\p{L}]*\d[^\p{L}]*$/u;

export function bandsOf(items: TextItem[]): Band[] {
  const groups: { boxes: Box[]; top: number; bottom: number }[] = [];
  for (const box of boxesOf(items)) {
    const size = box.bottom - box.top;
    let group = { boxes: [box], top: box.top, bottom: box.bottom };
    // After a cell of several lines, the next starts higher up again, so the lines that it stands beside are joined.
    const first = groups.findLastIndex(({ bottom }) => bottom <= box.top + size / 2) + 1;
    const beside = groups.length - first > MAX_CELL_LINES ? [] : groups.slice(first);
    if (beside.length > 0 && beside[0]!.top < box.bottom && beside.at(-1)!.boxes.at(-1)!.right <= box.left) {
      groups.length = first;
      const bottom = Math.max(box.bottom, ...beside.map((one) => one.bottom));
      group = { boxes: [...beside.flatMap(({ boxes }) => boxes), box], top: Math.min(box.top, beside[0]!.top), bottom };
    } else if (beside.length === 1 && box.top > beside[0]!.top) {
      group = groups.pop()!;
      group.boxes.push(box);
      group.bottom = Math.max(group.bottom, box.bottom);
    }
    groups.push(group);
  }
  return groups.flatMap(({ boxes }) => (stacksFigures(boxes) ? byLine(boxes) : [boxes])).map(bandOf);
}

/** Figures above one another are the values of several rows, written column by column or beside a tall cell. */
function stacksFigures(boxes: Box[]): boolean {
  return byColumn(boxes).some((column) => column.filter(({ text }) => FIGURE.test(text)).length > 1);
}

function byLine(boxes: Box[]): Box[][] {
  return clusters(boxes, ({ top, bottom }) => [top, (top + bottom) / 2]);
}

function byColumn(boxes: Box[]): Box[][] {
  return clusters(boxes, ({ left, right }) => [left, right]);
}

/** Groups the boxes whose extents overlap. */
function clusters(boxes: Box[], extentOf: (box: Box) => [number, number]): Box[][] {
  const groups: Box[][] = [];
  let reach = -Infinity;
  for (const box of boxes.toSorted((a, b) => extentOf(a)[0] - extentOf(b)[0])) {
    const [from, to] = extentOf(box);
    if (from >= reach || groups.length === 0) groups.push([]);
    groups.at(-1)!.push(box);
    reach = Math.max(reach, to);
  }
  return groups;
}

function bandOf(boxes: Box[]): Band {
  const cells = byColumn(boxes).map((column) => {
    const text = byLine(column)
      .flat()
      .map((box) => box.text.trim())
      .join(' ');
    return { ...boundsOf(column), text };
  });
  return { ...boundsOf(boxes), cells, text: boxes.map(({ text }) => text).join('') };
}

function boundsOf(boxes: Box[]): Box {
  return boxes.reduce((a, b) => ({
    text: '',
    left: Math.min(a.left, b.left),
    right: Math.max(a.right, b.right),
    top: Math.min(a.top, b.top),
    bottom: Math.max(a.bottom, b.bottom),
  }));
}

function boxesOf(items: TextItem[]): Box[] {
  const boxes: Box[] = [];
  let startsLine = true;
  let cell: object | undefined;
  for (const item of items) {
    const last = boxes.at(-1);
    const text = item.str + (item.hasEOL ? '\n' : '');
    if (item.str.trim() === '') {
      if (last) last.text += text;
      continue;
    }
    const box = { ...placeOf(item), text };
    const gap = last ? gapBetween(last, box) : Infinity;
    // A bullet stands apart from its text too, but makes no column.
    const followsMarker = startsLine && gap < MARKER_GAP && LIST_MARKER.test(last!.text);
    if (item.cell === cell && (gap < CELL_GAP || followsMarker)) {
      Object.assign(last!, boundsOf([last!, box]), { text: last!.text + text });
    } else {
      boxes.push(box);
      startsLine = gap === Infinity;
    }
    cell = item.cell;
  }
  return boxes;
}

/** In font sizes; infinite if the two are not on one line. */
function gapBetween(last: Box, next: Box): number {
  const isSameLine = next.top < last.bottom && last.top < next.bottom && !last.text.endsWith('\n');
  const size = Math.max(next.bottom - next.top, last.bottom - last.top);
  return isSameLine ? Math.max(next.left - last.right, last.left - next.right) / size : Infinity;
}

/** Measured along the text's own direction, so that a page turned on its side reads the same. */
function placeOf({ transform, width }: TextItem): Omit<Box, 'text'> {
  const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0] = transform;
  const scale = Math.hypot(a, b) || 1;
  const left = (x * a + y * b) / scale;
  const bottom = (x * b - y * a) / scale;
  return { left, right: left + width, top: bottom - Math.hypot(c, d), bottom };
}

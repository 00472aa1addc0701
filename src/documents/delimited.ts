import Papa from 'papaparse';
import { ok, type Result } from '../common/result';
import { unreadable, type FileProblem } from './file-text';
import type { TableResult } from './table';

/** The rows that are not empty. */
interface Rows {
  /** Each row's cells, trimmed and without the empty ones at the end, as one text. A list takes far more room. */
  packed: string[];
  lines: number[];
  widths: number[];
}

/** No cell holds this, since every line end has become `\n`. */
const CELL_GAP = '\r';

/** How many rows are looked at to find the separator and the header. */
const SAMPLE = 60;
const MAX_TITLE_LINES = 5;

/** A little more than a spreadsheet holds. */
const MAX_ROWS = 1_100_000;

/** Reads CSV and its kin as people save them: any separator, empty rows, a title above the header. Lines end in `\n`. */
export function parseDelimited(whole: string, usualDelimiter: string, knownColumns: string[]): TableResult {
  // Excel's own way to name the separator.
  const [hint = '', named] = /^"?sep=(.)"?(?=\n)/i.exec(whole) ?? [];
  const text = whole.slice(hint.length);
  const delimiter = named ?? findDelimiter(text, usualDelimiter);
  const split = splitRows(text, delimiter);
  if (!split.ok) return split;

  const rows = split.value;
  if (rows.packed.length === 0) return unreadable('it is empty');
  return tableUnder(findHeader(rows.packed.slice(0, SAMPLE).map(unpack), knownColumns), rows, delimiter);
}

function tableUnder(headerIndex: number, rows: Rows, delimiter: string): TableResult {
  const header = unpack(rows.packed[headerIndex]!);
  const headerLine = rows.lines[headerIndex]!;
  const long = rows.widths.findIndex((width, index) => index > headerIndex && width > header.length);
  if (long >= 0) {
    return unreadable(
      `line ${rows.lines[long]} has ${rows.widths[long]} cells, but the header on line ${headerLine} has ` +
        `${header.length}; name every column, and put double quotes around a cell that holds ${JSON.stringify(delimiter)}`,
    );
  }
  // Files that were joined repeat their header.
  const isData = (_: unknown, index: number): boolean =>
    index > headerIndex && (header.length === 1 || rows.packed[index] !== rows.packed[headerIndex]);
  const body = rows.packed.filter(isData);
  const filled = header.includes('') ? filledPlaces(body) : undefined;
  const places = new Map<string, number>();
  for (const [place, written] of header.entries()) {
    if (!written && !filled?.has(place)) continue;
    const name = written || `column ${place + 1}`;
    if (places.has(name)) return unreadable(`the header on line ${headerLine} has two columns named "${name}"`);
    places.set(name, place);
  }
  return ok({
    columns: [...places.keys()],
    rowCount: body.length,
    row(index) {
      const cells = unpack(body[index]!);
      return new Map(Array.from(places, ([name, place]) => [name, cells[place] ?? '']));
    },
    cell: (index, column) => unpack(body[index]!)[places.get(column)!] ?? '',
    lines: rows.lines.filter(isData),
    headerLine,
    delimiter,
  });
}

function unpack(row: string): string[] {
  return row.split(CELL_GAP);
}

function filledPlaces(body: string[]): Set<number> {
  const filled = new Set<number>();
  for (const row of body) unpack(row).forEach((cell, place) => cell && filled.add(place));
  return filled;
}

/** The one that cuts most rows alike. Papa's own guess goes by averages, which a title line throws off. */
function findDelimiter(text: string, usual: string): string {
  const start = text.slice(0, 200_000);
  const scores = [usual, '\t', ';', ',', '|'].map((delimiter) => {
    const { data, errors } = Papa.parse<string[]>(tidy(start, delimiter), {
      delimiter,
      newline: '\n',
      preview: SAMPLE,
    });
    const widths = data.filter((cells) => cells.some((cell) => cell.trim())).map((cells) => cells.length);
    const width = commonest(widths.filter((each) => each > 1));
    const rows = widths.filter((each) => each === width).length;
    // Under the wrong separator, quotes stop making sense.
    return { delimiter, width, rows: errors.length > 0 ? rows / 2 : rows };
  });
  return scores.sort((a, b) => b.rows - a.rows || b.width - a.width)[0]!.delimiter;
}

/** People type a space after the separator, and Papa then takes a cell's opening quote for text. */
function tidy(text: string, delimiter: string): string {
  const quotedCell = new RegExp(`(?<=^|[${delimiter.replace(/\W/, '\\$&')}]) *("[^"]*(?:""[^"]*)*")`, 'gm');
  return text.includes(' "') ? text.replace(quotedCell, '$1') : text;
}

function splitRows(text: string, delimiter: string): Result<Rows, FileProblem> {
  const rows: Rows = { packed: [], lines: [], widths: [] };
  let problem: string | undefined;
  let [count, line] = [0, 1];
  Papa.parse<string[]>(tidy(text, delimiter), {
    delimiter,
    newline: '\n',
    // Its fast mode would cut all the text into lines first.
    fastMode: false,
    step({ data, errors }, parser) {
      if (++count > MAX_ROWS) problem = `it has more than ${MAX_ROWS.toLocaleString('en')} rows`;
      if (errors.length > 0) problem = `a quoted cell on line ${line} is not closed; write a quote inside a cell as ""`;
      if (problem) return parser.abort();
      const cells = data.map((cell) => cell.trim());
      while (cells.at(-1) === '') cells.pop();
      if (cells.length > 0) {
        rows.packed.push(cells.join(CELL_GAP));
        rows.lines.push(line);
        rows.widths.push(cells.length);
      }
      for (const cell of data) if (cell.includes('\n')) line += cell.split('\n').length - 1;
      line++;
    },
  });
  return problem ? unreadable(problem) : ok(rows);
}

/** The row that holds the known columns. Failing that, the first one that is no title: a title is narrower, or a lone cell. */
function findHeader(rows: string[][], knownColumns: string[]): number {
  const known = knownColumns.map(foldName);
  const holdsKnown = (cells: string[]): boolean => known.every((name) => cells.some((cell) => foldName(cell) === name));
  if (known.length > 0 && rows.some(holdsKnown)) return rows.findIndex(holdsKnown);

  // pandas leaves the name of its first column empty.
  const isLone = (cells: string[], index: number): boolean =>
    cells.filter(Boolean).length === 1 && !(cells.length === 2 && rows[index + 1]?.length === 2);
  const widest = Math.max(...rows.map((cells) => cells.length));
  const firstWidest = rows.findIndex((cells, index) => cells.length === widest && !isLone(cells, index));
  // Numbers mark a row of data with a cell too many, and a row of data comes after more than a title's few lines.
  const isHeader =
    firstWidest >= 0 && firstWidest < rows.length - 1 && !rows[firstWidest]!.some((cell) => /^-?\d/.test(cell));
  if (isHeader && firstWidest <= MAX_TITLE_LINES) return firstWidest;
  return Math.max(
    0,
    rows.findIndex((cells, index) => !isLone(cells, index)),
  );
}

/** "Order ID", "order_id" and "orderId" are one name. */
export function foldName(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_\p{Cf}-]/gu, '');
}

/** Of equally common numbers, the first. */
function commonest(numbers: number[]): number {
  const count = (wanted: number): number => numbers.filter((each) => each === wanted).length;
  return numbers.reduce((best, each) => (count(each) > count(best) ? each : best), numbers[0] ?? 0);
}

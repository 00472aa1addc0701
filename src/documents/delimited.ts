import Papa from 'papaparse';
import type { TableOrProblem } from './table';

interface Row {
  /** Trimmed, and without the empty cells at the end. */
  cells: string[];
  line: number;
}

/** How many rows are looked at to find the separator and the header. */
const SAMPLE = 60;
const MAX_TITLE_LINES = 5;

/** A little more than a spreadsheet holds. */
const MAX_ROWS = 1_100_000;

/** Reads CSV and its kin as people save them: any separator, empty rows, a title above the header. */
export function parseDelimited(source: string, usualDelimiter: string, knownColumns: string[]): TableOrProblem {
  const whole = source.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  // Excel's own way to name the separator.
  const [hint = '', named] = /^"?sep=(.)"?(?=\n)/i.exec(whole) ?? [];
  const text = whole.slice(hint.length);
  const delimiter = named ?? findDelimiter(text, usualDelimiter);
  const rows = splitRows(text, delimiter);
  if ('problem' in rows) return rows;

  const headerIndex = findHeader(
    rows.slice(0, SAMPLE).map(({ cells }) => cells),
    knownColumns,
  );
  const header = rows[headerIndex];
  if (!header) return { problem: 'it is empty' };
  const body = rows.slice(headerIndex + 1).filter(({ cells }) => !isSame(cells, header.cells));
  const long = body.find(({ cells }) => cells.length > header.cells.length);
  if (long) {
    return {
      problem:
        `line ${long.line} has ${long.cells.length} cells, but the header on line ${header.line} has ` +
        `${header.cells.length}; name every column, and put double quotes around a cell that holds ${JSON.stringify(delimiter)}`,
    };
  }
  const columns = header.cells.flatMap((name, index) =>
    name || body.some(({ cells }) => cells[index]) ? [{ name: name || `column ${index + 1}`, index }] : [],
  );
  const seen = new Set<string>();
  const repeated = columns.find(({ name }) => seen.size === seen.add(name).size);
  if (repeated) return { problem: `the header on line ${header.line} has two columns named "${repeated.name}"` };
  return {
    columns: [...seen],
    rows: body.map(({ cells }) => new Map(columns.map(({ name, index }) => [name, cells[index] ?? '']))),
    lines: body.map(({ line }) => line),
    headerLine: header.line,
    delimiter,
  };
}

/** The one that cuts most rows alike. Papa's own guess goes by averages, which a title line throws off. */
function findDelimiter(text: string, usual: string): string {
  const start = text.slice(0, 200_000);
  const scores = [usual, '\t', ';', ',', '|'].map((delimiter) => {
    const { data, errors } = split(start, delimiter, SAMPLE);
    const widths = data.filter((cells) => cells.some((cell) => cell.trim())).map((cells) => cells.length);
    const width = commonest(widths.filter((each) => each > 1));
    const rows = widths.filter((each) => each === width).length;
    // Under the wrong separator, quotes stop making sense.
    return { delimiter, width, rows: errors.length > 0 ? rows / 2 : rows };
  });
  return scores.sort((a, b) => b.rows - a.rows || b.width - a.width)[0]!.delimiter;
}

function split(text: string, delimiter: string, preview: number): Papa.ParseResult<string[]> {
  // People type a space after the separator, and Papa then takes a cell's opening quote for text.
  const quotedCell = new RegExp(`(?<=^|[${delimiter.replace(/\W/, '\\$&')}]) *("[^"]*(?:""[^"]*)*")`, 'gm');
  const tidy = text.includes(' "') ? text.replace(quotedCell, '$1') : text;
  return Papa.parse<string[]>(tidy, { delimiter, newline: '\n', preview });
}

function splitRows(text: string, delimiter: string): Row[] | { problem: string } {
  const { data, errors } = split(text, delimiter, MAX_ROWS + 1);
  if (data.length > MAX_ROWS) return { problem: `it has more than ${MAX_ROWS.toLocaleString('en')} rows` };
  const rows: Row[] = [];
  let line = 1;
  for (const [index, raw] of data.entries()) {
    if (index === errors[0]?.row) {
      return { problem: `a quoted cell on line ${line} is not closed; write a quote inside a cell as ""` };
    }
    const cells = raw.map((cell) => cell.trim());
    while (cells.at(-1) === '') cells.pop();
    if (cells.length > 0) rows.push({ cells, line });
    for (const cell of raw) if (cell.includes('\n')) line += cell.split('\n').length - 1;
    line++;
  }
  return rows;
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

function isSame(a: string[], b: string[]): boolean {
  return a.length === b.length && a.length > 1 && a.every((cell, i) => cell === b[i]);
}

import { addToGroup } from '../common/groups';
import { memoize } from '../common/memo';
import type { Range } from '../json/parse';
import { testAt } from '../common/sticky';
import type { Figure } from './figure';
import { figuresIn } from './figures';
import { fold, type Folded } from './fold';
import { ORDINALS } from './numerals';
import { findAll } from './occurrences';
import { tieBetween } from './sequences';
import { sourceText } from './source-text';
import type { Source } from './sources';
import { statementsOf } from './statements';
import { currenciesIn, dimensionOf, isSameUnit } from './units';

/** A source's text, then its title and its file's name. An origin's line numbers must not pass for figures. */
export const foldedSource = memoize((source: Pick<Source, 'value'>) => {
  const { text, title = '', origin } = sourceText(source);
  return fold(`${withCellsApart(source, text)}\n${title}\n${origin?.file ?? ''}`);
});

/** In a row of CSV, `95,410` is two values. The commas between cells become semicolons, so that every offset holds. */
function withCellsApart(source: Pick<Source, 'value'>, text: string): string {
  if (!text.includes('\n') || !/\d,\d/.test(text)) return text;
  const cellEnds = new Set(
    statementsOf(source).flatMap(({ kind, fields }) => (kind === 'row' ? fields.map(({ end }) => end) : [])),
  );
  return text.replace(/,(?=\d)/g, (comma, at: number) => (cellEnds.has(at) ? ';' : comma));
}

interface FigureIndex {
  figures: Figure[];
  /** For each value, the places in `figures` that state it. */
  certain: Map<string, number[]>;
  possible: Set<string>;
}

export const figureIndexOf = memoize(({ text }: Folded): FigureIndex => {
  const index: FigureIndex = { figures: figuresIn(text), certain: new Map(), possible: new Set() };
  index.figures.forEach(({ key, implies, readings, parts }, place) => {
    addToGroup(index.certain, key, place);
    implies?.forEach((one) => addToGroup(index.certain, one, place));
    readings?.forEach((one) => index.possible.add(one));
    parts?.forEach((one) => index.possible.add(one));
  });
  return index;
});

const currenciesOf = memoize(({ text }: Folded) => currenciesIn(text));

/** Where the same value stands, unless it is in another unit. */
export function findFigure(folded: Folded, { key, unit }: Figure, limit = 1): Range[] {
  const isOtherCurrency = (): boolean => {
    const named = dimensionOf(unit!) === 'money' && unit !== 'cent' ? [...currenciesOf(folded)] : [];
    return named.length > 0 && !named.some((other) => isSameUnit(other, unit!));
  };
  const found: Range[] = [];
  const { figures, certain } = figureIndexOf(folded);
  for (const place of certain.get(key) ?? []) {
    const figure = figures[place]!;
    const fits = !unit || (figure.unit ? isSameUnit(figure.unit, unit) : !isOtherCurrency());
    if (fits && found.push(figure) === limit) break;
  }
  return found;
}

/** Whether the figures follow one another, and none has been taken from the middle of something else. */
export function holdsSequence(folded: Folded, sequence: readonly Figure[]): boolean {
  const { figures, certain } = figureIndexOf(folded);
  const states = (place: number, { key }: Figure): boolean =>
    figures[place]?.key === key || (figures[place]?.implies?.includes(key) ?? false);
  const isTied = (place: number): boolean => tieBetween(folded.text, figures[place - 1], figures[place]) !== undefined;
  const follows = (place: number): boolean => isTied(place) || !(isTied(place - 1) || isTied(place + 1));
  const places = sequence.map(({ key }) => certain.get(key) ?? []);
  const rarest = places.reduce((best, each, i) => (each.length < places[best]!.length ? i : best), 0);
  const startsAt = (first: number): boolean =>
    sequence.every((figure, i) => states(first + i, figure) && (i === 0 || follows(first + i)));
  return places[rarest]!.some((place) => startsAt(place - rarest));
}

/** The values that stand somewhere on their own, rather than only as a part of something like `1234-555`. */
export const loneValuesOf = memoize((folded: Folded): Set<string> => {
  const { figures } = figureIndexOf(folded);
  const isMarked = (place: number): boolean => tieBetween(folded.text, figures[place - 1], figures[place]) === 'mark';
  const lone = figures.filter((_, place) => !isMarked(place) && !isMarked(place + 1));
  return new Set(lone.flatMap(({ key, implies = [] }) => [key, ...implies]));
});

const FIGURE_STARTS = /(?<![a-z\d〇零一二三四五六七八九十百千万]|\d,|(?<![a-z])\.|[-负](?=\d))/y;
const FIGURE_ENDS = /(?![a-z\d十百千万]|[.,]\d)/y;

/** Whether the source has something that could be this figure, so that a warning might be wrong. */
export function mayHold(folded: Folded, figure: Figure, written: string): boolean {
  const { certain, possible } = figureIndexOf(folded);
  if (possible.has(figure.key) || keysThatMayHold(figure).some((key) => certain.has(key))) return true;
  return spellingsOf(written).some((spelling) => spells(folded, spelling));
}

export function keysThatMayHold({ key, readings = [], covers = [] }: Figure): string[] {
  return [key, ...readings, ...covers];
}

/** A span may quote a part of what we read as one figure, or write "top-10" for "top 10", or "3rd" and "Q3" for "third". */
export function spellingsOf(written: string): string[] {
  const spaced = written.replace(/(?<=[a-z])[-_]?(?=\d)|(?<=\d)[-_]?(?=[a-z])|(?<=\d)-/g, ' ');
  const ordinal = ORDINALS[Number(/(?<=^q)\d$|^\d+(?=st|nd|rd|th)/.exec(written)?.[0]) - 1] ?? written;
  const dialled = written.replace(/^(\d+)-(?=\d+-\d+$)/, '($1) ');
  return [...new Set([written, spaced, ordinal, dialled])];
}

/** Whether the source has these very characters, other than inside a longer figure. */
export function spells(folded: Folded, written: string): boolean {
  const { text } = folded;
  const isWhole = (start: number, end: number): boolean =>
    testAt(FIGURE_STARTS, text, start) && testAt(FIGURE_ENDS, text, end);
  return findAll(folded, written, 1, isWhole).length > 0;
}

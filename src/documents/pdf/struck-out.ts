// A PDF has no "struck out" style. Its writer draws a thin line over the text, or a reviewer adds an annotation.
import { getResolvedPDFJS, type getDocumentProxy } from 'unpdf';
import { addToGroup } from '../../common/groups';
import { countAtOrBelow } from '../../common/sorted';
import type { TextItem } from './lines';

export type Page = Awaited<ReturnType<Awaited<ReturnType<typeof getDocumentProxy>>['getPage']>>;

/** A drawn line or shape. In points, with `y` growing up the page. */
interface Stroke {
  left: number;
  right: number;
  y: number;
  thickness: number;
  isFilled?: boolean;
}

/** Each font's characters with their widths, in thousandths of the font size. */
type Widths = Map<string, Map<string, number>>;

// These measures are in font sizes. An underline lies below the baseline, and a table's rule above the capitals.
const LOWEST = 0.15;
const HIGHEST = 0.55;
const MAX_THICKNESS = 0.15;
/** A line that runs on further than this past the text is a chart's grid or an ornament. */
const MAX_OVERHANG = 0.6;
/** A line that crosses a wider blank joins two things, as in a menu or a diagram. */
const MAX_BLANK = 1.5;
/** An underline lies between these heights. */
const UNDERLINE = { lowest: -0.35, highest: 0.05 };
/** The background of a label is between these in height. A taller shape may be a frame, which hides nothing. */
const LABEL = { least: 0.5, most: 4 };
const USUAL_WIDTH = 500;
/** Keeps a struck character's place until the page is laid out, since a gap would read as the edge of a table's cell. */
const STRUCK = '\uffff';
const STRUCK_RUN = new RegExp(`( ?)${STRUCK}(?: ?${STRUCK})*( ?)`, 'g');

// PDF.js trims a font's data with this method, which Node 20 lacks. Without it, the drawing ends at the first text.
(ArrayBuffer.prototype as { transferToFixedLength?: unknown }).transferToFixedLength ??= function (
  this: ArrayBuffer,
  length: number,
) {
  return this.slice(0, length);
};

/** Takes out what `markStruckOut` marked, and leaves at most one space for it. */
export function withoutStruckOut(text: string): string {
  return text.replace(STRUCK_RUN, (run, before: string, after: string, at: number) => {
    const isAtLineEnd = (text[at - 1] ?? '\n') === '\n' || (text[at + run.length] ?? '\n') === '\n';
    return isAtLineEnd ? '' : before || after;
  });
}

/** Marks the characters that a line is drawn through. Only upright text is looked at. */
export async function markStruckOut(page: Page, items: TextItem[]): Promise<TextItem[]> {
  const { strokes, widths } = await readDrawing(page);
  const crossing = new Map<TextItem, Stroke[]>();
  const byHeight = items.filter(isUpright).sort((a, b) => baselineOf(a) - baselineOf(b));
  const maxSize = byHeight.reduce((most, item) => Math.max(most, sizeOf(item)), 0);
  const baselines = byHeight.map(baselineOf);
  for (const [i, stroke] of [...strokes, ...(await annotatedStrokes(page))].entries()) {
    const near = byHeight.slice(
      countAtOrBelow(baselines, stroke.y - HIGHEST * maxSize),
      countAtOrBelow(baselines, stroke.y - UNDERLINE.lowest * maxSize),
    );
    const crossed = near.filter((item) => crosses(stroke, item));
    if (crossed.length === 0) continue;
    const size = sizeOf(crossed[0]!);
    // An annotation says what it is. A drawn line has many other uses.
    const isStrike =
      i >= strokes.length ||
      (followsText(stroke, crossed) &&
        !isUnderline(stroke, near, size) &&
        !strokes.some((later, at) => at > i && hides(later, stroke, size)));
    if (isStrike) for (const item of crossed) addToGroup(crossing, item, stroke);
  }
  return items.map((item) =>
    crossing.has(item) ? { ...item, str: markedText(item, crossing.get(item)!, widths.get(item.fontName)) } : item,
  );
}

async function readDrawing(page: Page): Promise<{ strokes: Stroke[]; widths: Widths }> {
  const { OPS, Util, AnnotationMode } = await getResolvedPDFJS();
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: AnnotationMode.DISABLE });
  const [strokes, widths]: [Stroke[], Widths] = [[], new Map<string, Map<string, number>>()];
  let state = { matrix: [1, 0, 0, 1, 0, 0], lineWidth: 1, font: new Map<string, number>() };
  const saved: (typeof state)[] = [];
  fnArray.forEach((operator, i) => {
    const args = argsArray[i] as unknown[];
    if (operator === OPS.save || operator === OPS.paintFormXObjectBegin) saved.push({ ...state });
    if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd) state = saved.pop() ?? state;
    else if (operator === OPS.transform) state.matrix = Util.transform(state.matrix, args) as number[];
    else if (operator === OPS.paintFormXObjectBegin && args[0])
      state.matrix = Util.transform(state.matrix, args[0]) as number[];
    else if (operator === OPS.setLineWidth) state.lineWidth = args[0] as number;
    else if (operator === OPS.setFont) {
      const name = args[0] as string;
      state.font = widths.get(name) ?? new Map<string, number>();
      widths.set(name, state.font);
    } else if (operator === OPS.showText) {
      for (const glyph of args[0] as (number | { unicode: string; width: number })[])
        if (typeof glyph === 'object') state.font.set(glyph.unicode, glyph.width);
    } else if (operator === OPS.constructPath) {
      const [paint, , bounds] = args as [number, unknown, Float32Array | null];
      const isFilled = paint === OPS.fill || paint === OPS.eoFill;
      if (bounds && paint !== OPS.endPath)
        strokes.push({
          ...strokeOf(bounds, state.matrix, isFilled ? 0 : state.lineWidth),
          isFilled: isFilled || paint === OPS.fillStroke || paint === OPS.eoFillStroke,
        });
    }
  });
  return { strokes, widths };
}

function strokeOf([x0 = 0, y0 = 0, x1 = 0, y1 = 0]: Float32Array, matrix: number[], lineWidth: number): Stroke {
  const [a = 1, b = 0, c = 0, d = 1, e = 0, f = 0] = matrix;
  const xs = [a * x0 + c * y0 + e, a * x1 + c * y1 + e];
  const [from, to] = [b * x0 + d * y0 + f, b * x1 + d * y1 + f];
  const thickness = Math.abs(to - from) + lineWidth * Math.hypot(c, d);
  return { left: Math.min(...xs), right: Math.max(...xs), y: (from + to) / 2, thickness };
}

/** An annotation gives the four corners of each line of text that it covers. */
async function annotatedStrokes(page: Page): Promise<Stroke[]> {
  const annotations = (await page.getAnnotations()) as { subtype: string; quadPoints?: Float32Array | null }[];
  return annotations.flatMap(({ subtype, quadPoints }) => {
    if (subtype !== 'StrikeOut' || !quadPoints) return [];
    return Array.from({ length: quadPoints.length / 8 }, (_, i) => {
      const [left = 0, top = 0, right = 0, , , bottom = 0] = quadPoints.subarray(8 * i);
      return { left, right, y: (top + bottom) / 2, thickness: 0 };
    });
  });
}

function crosses({ left, right, y, thickness }: Stroke, item: TextItem): boolean {
  const height = heightIn(item, y);
  const isThin = thickness < Math.min(MAX_THICKNESS * sizeOf(item), (right - left) / 2);
  return isThin && height > LOWEST && height < HIGHEST && left < leftOf(item) + item.width && right > leftOf(item);
}

/** Whether the line begins and ends at the text, with no wide blank on the way. */
function followsText({ left, right }: Stroke, crossed: TextItem[]): boolean {
  const inOrder = crossed.toSorted((a, b) => leftOf(a) - leftOf(b));
  let reached = left;
  for (const [i, item] of inOrder.entries()) {
    if (leftOf(item) - reached > (i === 0 ? MAX_OVERHANG : MAX_BLANK) * sizeOf(item)) return false;
    reached = Math.max(reached, leftOf(item) + item.width);
  }
  return right - reached < MAX_OVERHANG * sizeOf(inOrder.at(-1)!);
}

/** An underline passes through a watermark, and through the subscripts of its text, which may get a line of their own. */
function isUnderline({ left, right, y }: Stroke, near: TextItem[], size: number): boolean {
  const above = near.filter((item) => heightIn(item, y) > UNDERLINE.lowest && heightIn(item, y) < UNDERLINE.highest);
  const overlapOf = (item: TextItem): number =>
    Math.min(right, leftOf(item) + item.width) - Math.max(left, leftOf(item));
  return (
    above.some((item) => sizeOf(item) > size && overlapOf(item) > -MAX_OVERHANG * size) ||
    above.reduce((sum, item) => sum + Math.max(0, overlapOf(item)), 0) > (right - left) / 2
  );
}

/** Whether a shape is painted over the middle of a line, as the background of a label on that line is. */
function hides(shape: Stroke, { left, right, y }: Stroke, size: number): boolean {
  const middle = (left + right) / 2;
  const isLabel = !!shape.isFilled && shape.thickness > LABEL.least * size && shape.thickness < LABEL.most * size;
  return isLabel && shape.left < middle && middle < shape.right && Math.abs(shape.y - y) < shape.thickness / 2;
}

/** PDF.js gives only the width of the whole item, so each character's place is worked out from the font. */
function markedText(item: TextItem, strokes: Stroke[], font: Map<string, number> | undefined): string {
  const characters = [...item.str];
  const natural = characters.map((character) => ((font?.get(character) ?? USUAL_WIDTH) * sizeOf(item)) / 1000);
  // Justified text has its extra width in the spaces.
  const stretches = characters.map((character) => character === ' ' || !item.str.includes(' '));
  const extra = (item.width - natural.reduce((sum, width) => sum + width, 0)) / stretches.filter(Boolean).length;
  let x = leftOf(item);
  const marked = characters.map((character, i) => {
    const width = natural[i]! + (stretches[i] ? extra : 0);
    const middle = x + width / 2;
    x += width;
    return strokes.some(({ left, right }) => left < middle && middle < right) ? STRUCK : character;
  });
  return marked.join('');
}

const isUpright = ({ str, transform: [a = 1, b = 0, , d = 1] }: TextItem): boolean =>
  str.trim() !== '' && a > 0 && d > 0 && b === 0;
const heightIn = (item: TextItem, y: number): number => (y - baselineOf(item)) / sizeOf(item);
const sizeOf = ({ transform }: TextItem): number => transform[3]!;
const leftOf = ({ transform }: TextItem): number => transform[4]!;
const baselineOf = ({ transform }: TextItem): number => transform[5]!;

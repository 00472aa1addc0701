import { addToGroup } from '../common/groups';
import { toJsonObject, type JsonLike } from '../json/value';
import { DEFAULT_CASE, hasAssertions, type ChatTest, type Entry } from './cases';
import { mean, type Figures, type TestResult } from './result';

/** Variants as columns and cases as rows. A cell is missing while its test has not finished. */
export interface Comparison {
  columns: { name: string; figures: ComparedFigures }[];
  rows: { name: string; cells: (TestResult | undefined)[] }[];
}

export interface ComparedFigures extends Figures {
  passRate: number | undefined;
}

export function compare(tests: readonly ChatTest[], results: ReadonlyMap<ChatTest, TestResult>): Comparison {
  const variants = [...new Set(tests.map(({ variant }) => variant))];
  const rows = new Map<Entry | undefined, (TestResult | undefined)[]>();
  for (const test of tests) {
    addToGroup(rows, test.case, results.get(test));
  }
  return {
    columns: variants.map((variant, i) => ({
      name: variant?.name ?? DEFAULT_CASE,
      figures: figuresOf([...rows.values()].flatMap((cells) => cells[i] ?? [])),
    })),
    rows: [...rows].map(([entry, cells]) => ({ name: entry?.name ?? DEFAULT_CASE, cells })),
  };
}

export function figuresOf(results: readonly TestResult[]): ComparedFigures {
  const of = (key: keyof Figures): number | undefined => mean(results.map(({ figures }) => figures[key]));
  return {
    passRate: mean(results.map(({ test, passes, runs }) => (hasAssertions(test) ? passes / runs : undefined))),
    citedShare: of('citedShare'),
    tokens: of('tokens'),
    ms: of('ms'),
  };
}

/** Documents in the API's or the template's own field, against documents in the user's message. */
export function groundingVariants(): Entry[] {
  return ['native', 'inline'].map((grounding) => variant(grounding, { grounding }));
}

export function modelVariants(models: readonly { endpoint?: string; model: string }[]): Entry[] {
  return models.map((keys) => variant(keys.endpoint ? `${keys.model} (${keys.endpoint})` : keys.model, keys));
}

function variant(name: string, keys: Record<string, JsonLike | undefined>): Entry {
  return { name, keys: toJsonObject(keys), path: undefined };
}

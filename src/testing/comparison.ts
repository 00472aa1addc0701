import { addToGroup } from '../common/groups';
import { isEqual } from '../json/compare';
import { toJsonObject, type Json, type JsonLike } from '../json/value';
import { DEFAULT_CASE, hasAssertions, type ChatTest, type Entry } from './cases';
import { mean, type Figures, type TestResult } from './result';

/** Variants as columns and cases as rows. A cell is missing while its test has not finished. */
export interface Comparison {
  columns: Column[];
  rows: { name: string; cells: (TestResult | undefined)[] }[];
  /** How many tests have no result. */
  unfinished: number;
}

/** One variant, over the cases that every variant has finished. */
interface Column {
  name: string;
  figures: ComparedFigures;
  /** Cases that the first variant passes more often than this one, and the other way round. The first has neither. */
  regressions: number | undefined;
  fixes: number | undefined;
  /** Where the pass rate lies with 95% confidence, if the tests were repeated. */
  interval: [low: number, high: number] | undefined;
  /** Its interval overlaps that of the first variant, so these runs do not show which is better. */
  isTie: boolean;
  /** The name of an earlier variant that sends the very same requests. */
  sameAs: string | undefined;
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
  // Rates over different cases cannot be compared, and a stopped run leaves some rows half done.
  const whole = [...rows.values()].filter((cells): cells is TestResult[] => !cells.includes(undefined));
  const nameOf = (column: number): string => variants[column]?.name ?? DEFAULT_CASE;
  const baseline = intervalOf(whole.map((cells) => cells[0]!));
  const columns = variants.map((_, i): Column => {
    const own = whole.map((cells) => cells[i]!);
    const interval = intervalOf(own);
    const gains = whole.map((cells) => (passRateOf(cells[i]!) ?? NaN) - (passRateOf(cells[0]!) ?? NaN));
    const twin = variants.findIndex(
      (_, j) => j < i && whole.length > 0 && whole.every((cells) => sendTheSame(cells[i]!, cells[j]!)),
    );
    return {
      name: nameOf(i),
      figures: figuresOf(own),
      regressions: i > 0 ? gains.filter((gain) => gain < 0).length : undefined,
      fixes: i > 0 ? gains.filter((gain) => gain > 0).length : undefined,
      interval,
      isTie: i > 0 && !!interval && !!baseline && interval[0] <= baseline[1] && baseline[0] <= interval[1],
      sameAs: twin < 0 ? undefined : nameOf(twin),
    };
  });
  return {
    columns,
    rows: [...rows].map(([entry, cells]) => ({ name: entry?.name ?? DEFAULT_CASE, cells })),
    unfinished: tests.filter((test) => !results.has(test)).length,
  };
}

function passRateOf({ test, passes, runs }: TestResult): number | undefined {
  return hasAssertions(test) ? passes / runs : undefined;
}

/** Later requests follow from the first, from what the model does, and from the handlers. */
function sendTheSame(one: TestResult, other: TestResult): boolean {
  const handlersOf = ({ test }: TestResult): Json | undefined => test.base.root.get('handlers');
  const request = one.shown?.firstRequest;
  return request !== undefined && request === other.shown?.firstRequest && isEqual(handlersOf(one), handlersOf(other));
}

/** Wilson's score interval, which stays sensible for few runs and for rates of 0 or 100%. */
function intervalOf(results: TestResult[]): Column['interval'] {
  // Replaying one take many times adds no evidence.
  const asserting = results.filter(({ test, shown }) => hasAssertions(test) && !shown?.isReplay);
  if (!asserting.some(({ runs }) => runs > 1)) return undefined;
  const runs = asserting.reduce((sum, result) => sum + result.runs, 0);
  const passes = asserting.reduce((sum, result) => sum + result.passes, 0);
  const z = 1.96;
  const centre = (passes + z ** 2 / 2) / (runs + z ** 2);
  const margin = (z * Math.sqrt((passes * (runs - passes)) / runs + z ** 2 / 4)) / (runs + z ** 2);
  return [Math.max(0, centre - margin), Math.min(1, centre + margin)];
}

export function figuresOf(results: readonly TestResult[]): ComparedFigures {
  const of = (key: keyof Figures): number | undefined => mean(results.map(({ figures }) => figures[key]));
  return {
    passRate: mean(results.map(passRateOf)),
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

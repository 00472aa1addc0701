import type { ToolCall } from '../chat/types';
import { addToGroup } from '../common/groups';
import { memoize } from '../common/memo';
import { countAtOrBelow } from '../common/sorted';
import type { Range } from '../json/parse';
import { toPointer, type Path } from '../json/path';
import { printAsText } from '../json/print';
import { leadInFinder } from './lead-ins';
import { rowsIn } from './rows';
import { sentencesIn } from './sentences';
import { sourceText, type PlacedValue } from './source-text';
import type { Source } from './sources';

/** A value with its key or its column's name. A sentence is a field with no key. The range is in the source's text. */
export interface Field extends Range {
  key: string;
  text: string;
}

/** One sentence, row or record: the most that the words of one claim may be gathered from. */
export interface Statement extends Range {
  kind: 'sentence' | 'row' | 'record';
  fields: Field[];
  /** What holds for it though it is written elsewhere: the title, and the keys and values of the records around it. */
  context: Field[];
  /** The line that introduces the list in which it stands. */
  leadIn?: string;
  /** The name of the tool that returned it. */
  tool?: string;
  /** The arguments of the call that returned a record. They say what it is about, but support no claim: the model wrote them. */
  asked?: Field[];
}

type Readable = Pick<Source, 'value'> & Partial<Pick<Source, 'call'>>;

/** A longer value is prose, which is taken a sentence at a time. */
const LONGEST_FIELD = 160;
/** Only this many values of the records around a statement count for it, which keeps wide and deep data linear. */
const MOST_CONTEXT = 40;
/** A longer list, or a wider record, is taken as several. */
const MOST_FIELDS = 100;

/** A source's statements, in the order of their first values. */
export const statementsOf = memoize((source: Readable): Statement[] => {
  const statements = readStatements(source);
  for (const statement of source.call ? statements : []) statement.tool = source.call!.name;
  return statements;
});

function readStatements(source: Readable): Statement[] {
  const { text, title, origin, values } = sourceText(source);
  const heading = [title, origin?.file].flatMap((name) => (name ? label(name) : []));
  const isAllProse = values.length === 1 && values[0]!.start === 0;
  if (isAllProse) return proseStatements(text, values[0]!, '', heading);

  const valuesByRecord = new Map<string, PlacedValue[]>();
  for (const value of values) addToGroup(valuesByRecord, toPointer(value.path.slice(0, -1)), value);
  const isProse = ({ start, end }: Range): boolean =>
    end - start > LONGEST_FIELD || /[\n。]|[.!?] /.test(text.slice(start, end));
  const fieldsByRecord = new Map(
    [...valuesByRecord].map(([pointer, own]) => {
      const fields = own.filter((value) => !isProse(value));
      return [
        pointer,
        fields.map(({ start, end, path }) => ({ start, end, key: keyOf(path), text: text.slice(start, end) })),
      ];
    }),
  );
  const statements = [...valuesByRecord].flatMap(([pointer, own]) => {
    const fields = fieldsByRecord.get(pointer)!;
    const context = [...heading, ...contextAround(own[0]!.path.slice(0, -1), fieldsByRecord)];
    const contextOfProse = [...context, ...fields.slice(0, MOST_CONTEXT)];
    const prose = own
      .filter(isProse)
      .flatMap((value) => proseStatements(text, value, keyOf(value.path), contextOfProse));
    const records = Array.from({ length: Math.ceil(fields.length / MOST_FIELDS) }, (_, i): Statement => {
      const some = fields.slice(i * MOST_FIELDS, (i + 1) * MOST_FIELDS);
      const asked = source.call && argumentsOf(source.call);
      return { kind: 'record', start: some[0]!.start, end: some.at(-1)!.end, fields: some, context, asked };
    });
    return [...records, ...prose];
  });
  return statements.sort((a, b) => a.start - b.start);
}

const LONGEST_ARGUMENT = 40;

/** An argument whose words come again in the result is left out, since it may name one record among several. */
const argumentsOf = memoize(({ arguments: given, result }: ToolCall): Field[] => {
  const returned = printAsText(result?.content ?? null).toLowerCase();
  const isNew = (text: string): boolean =>
    !text.split(' ').some((word) => word.length > 2 && returned.includes(word.toLowerCase()));
  const fields = [...(given ?? [])]
    .slice(0, MOST_CONTEXT)
    .map(([key, value]) => ({ ...label(printAsText(value)), key }));
  return fields.filter(({ text }) => text.length <= LONGEST_ARGUMENT && isNew(text));
});

/** With what is written around it, which says what it is about. The title and the file's name, which have no key, are left out. */
export function printStatement({ fields, context, leadIn, asked = [] }: Statement): string {
  const printed = printFields([...asked, ...context.filter(({ key }) => key), ...fields]);
  return leadIn ? `${leadIn} ${printed}` : printed;
}

/** The arguments that say what a tool's result is about. Empty for any other source. */
export function printArguments({ call }: Readable): string {
  return printFields(call ? argumentsOf(call) : []);
}

function printFields(fields: readonly Field[]): string {
  return fields.map(({ key, text }) => (key ? `${key}: ${text}`.trim() : text)).join('; ');
}

/** Words that count for a statement and have no place in the text. */
function label(text: string): Field {
  return { start: 0, end: 0, key: '', text };
}

/** The items of a list go by the list's key. */
function keyOf(path: Path): string {
  return path.findLast((step) => typeof step === 'string') ?? '';
}

function contextAround(record: Path, fieldsByRecord: Map<string, Field[]>): Field[] {
  const context: Field[] = [];
  for (let depth = record.length - 1; depth >= 0 && context.length < MOST_CONTEXT; depth--) {
    const step = record[depth]!;
    if (typeof step === 'number') continue;
    const outer = fieldsByRecord.get(toPointer(record.slice(0, depth))) ?? [];
    context.push({ ...label(''), key: step }, ...outer.slice(0, MOST_CONTEXT));
  }
  return context;
}

/** The rows of any tables in a string, and the sentences of the rest. */
function proseStatements(text: string, value: Range, key: string, context: Field[]): Statement[] {
  const statements: Statement[] = [];
  const leadInAt = leadInFinder(text.slice(value.start, value.end));
  let done = value.start;
  const addSentencesUpTo = (limit: number): void => {
    for (const sentence of sentencesIn(text.slice(done, limit))) {
      const [start, end] = [done + sentence.start, done + sentence.end];
      statements.push({
        kind: 'sentence',
        start,
        end,
        fields: [{ start, end, key, text: text.slice(start, end) }],
        context,
        leadIn: leadInAt(start - value.start),
      });
    }
  };
  for (const row of rowsIn(text, value)) {
    addSentencesUpTo(row.start);
    statements.push({ ...row, kind: 'row', context, leadIn: leadInAt(row.start - value.start) });
    done = row.end;
  }
  addSentencesUpTo(value.end);
  return statements;
}

/** A record's fields may lie on both sides of one that is nested in it, so it is the fields that are put in order. */
const fieldOrderOf = memoize((source: Readable) => {
  const owners = statementsOf(source).flatMap((statement) =>
    (statement.kind === 'record' ? statement.fields : [statement]).map(({ end }) => ({ end, statement })),
  );
  owners.sort((a, b) => a.end - b.end);
  return { owners, ends: owners.map(({ end }) => end) };
});

/** The statement at an offset of the source's text. A key belongs to the value that follows it. */
export function statementAt(source: Readable, offset: number): Statement | undefined {
  const { owners, ends } = fieldOrderOf(source);
  return owners[countAtOrBelow(ends, offset)]?.statement;
}

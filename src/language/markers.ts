import { inSteps, setTopLevel } from '../chat/edit';
import type { LoadedChat } from '../chat/loaded';
import type { Position } from '../common/lines';
import { foreignFormat } from '../lint/foreign';
import { worstFirst } from '../lint/lint';
import type { Diagnostic } from '../lint/types';
import { spanOf, type Span, type SpanEdit } from './spans';

// Findings and their fixes as the editor shows them, each in the file where the value is written.

export type Marker = Span & Pick<Diagnostic, 'rule' | 'severity' | 'message'>;

export interface QuickFix {
  title: string;
  marker: Marker;
  isPreferred: boolean;
  /** Missing if the fix is for the user to approve the reading of a file, which only the editor can ask. */
  edits?: SpanEdit[];
}

/** The editor shows no more than this for one file. */
const MAX_MARKERS = 1000;
const MAX_FIXED_AT_ONCE = 20;

export function markersOf(loaded: LoadedChat, diagnostics: Diagnostic[]): Marker[] {
  const shown = diagnostics.length > MAX_MARKERS ? diagnostics.toSorted(worstFirst).slice(0, MAX_MARKERS) : diagnostics;
  return shown.map((diagnostic) => markerOf(loaded, diagnostic));
}

function markerOf(loaded: LoadedChat, { file, start, end, rule, severity, message }: Diagnostic): Marker {
  return spanOf(loaded, { file: file.path, start, end, rule, severity, message });
}

export function quickFixesIn(loaded: LoadedChat, diagnostics: Diagnostic[], span: Span): QuickFix[] {
  const here = diagnostics
    .map((diagnostic) => ({ fixes: diagnostic.fixes, marker: markerOf(loaded, diagnostic) }))
    .filter(({ marker }) => touches(marker, span))
    .slice(0, MAX_FIXED_AT_ONCE);
  const mends = here.flatMap(({ fixes, marker }) =>
    fixes.map((fix, i) => {
      const edits = fix.edits().map((edit) => spanOf(loaded, edit));
      return { title: fix.title, marker, isPreferred: i === 0, edits };
    }),
  );
  const markers = here.map(({ marker }) => marker);
  const approvals = markers
    .filter(({ message }) => loaded.problems.some((one) => one.kind === 'forbidden' && one.message === message))
    .map((marker) => ({ title: 'Allow reading this file…', marker, isPreferred: true }));
  return [...mends, ...approvals, ...(span.elsewhere ? [] : silencersFor(loaded, markers))];
}

function touches(a: Span, b: Span): boolean {
  if (!a.elsewhere || !b.elsewhere) return a.elsewhere === b.elsewhere && a.start <= b.end && b.start <= a.end;
  // Lines and columns, since the editor's offsets leave out a byte-order mark.
  const isUpTo = (x: Position, y: Position): boolean => (x.line - y.line || x.column - y.column) <= 0;
  const [one, other] = [a.elsewhere, b.elsewhere];
  return one.file === other.file && isUpTo(one.from, other.to) && isUpTo(other.from, one.to);
}

function silencersFor({ own }: LoadedChat, markers: Marker[]): QuickFix[] {
  const canHoldRules = own.json.problems.length === 0 && foreignFormat(own.json.value) === undefined;
  const mild = markers.filter(({ severity }) => canHoldRules && severity !== 'error');
  return [...new Map(mild.map((marker) => [marker.rule, marker])).values()].map((marker) => ({
    title: `Turn off "${marker.rule}" in this file`,
    marker,
    isPreferred: false,
    edits: setTopLevel(own, ['rules', marker.rule], 'off'),
  }));
}

/** One edit for each file whose text differs. */
export function editsBetween(before: LoadedChat, after: LoadedChat): SpanEdit[] {
  return before.sources.flatMap(({ path, json }) => {
    const text = after.sources.find((source) => source.path === path)?.json.text ?? json.text;
    if (text === json.text) return [];
    const edits = inSteps({ json, chat: before.chat }, [() => [{ start: 0, end: json.text.length, text }]]);
    return edits.map((edit) => spanOf(before, { ...edit, file: path }));
  });
}

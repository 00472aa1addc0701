// Citations of the web and of uploaded files, in the forms of OpenAI, OpenRouter and Perplexity.
import type { SourceReport } from '../../citations/reported';
import { claimBefore, locateQuote } from '../../citations/vendor-spans';
import type { Range } from '../../json/parse';
import { listOf } from '../wire';

export interface Annotation {
  type?: unknown;
  url?: unknown;
  title?: unknown;
  filename?: unknown;
  /** OpenRouter's excerpt of the page. */
  content?: unknown;
  start_index?: unknown;
  end_index?: unknown;
  /** A file is cited at a point. */
  index?: unknown;
  /** Chat Completions nests the other keys here. */
  url_citation?: Annotation | null;
}

/** Perplexity's lists, which markers such as `[1]` in the text count through. */
export interface SearchResults {
  citations?: unknown;
  search_results?: { url?: unknown; title?: unknown; snippet?: unknown }[] | null;
}

export type ReportedSpan = Range & { reports: SourceReport[] };

/** What a model writes to point at a source: a Markdown link, perhaps in brackets, or a number such as `[1]`. */
const MARKER = /^\s*(?:\(?\[.*\]\(\S+\)\)?|\[\d+\]|【.*】|)\s*$/;

/** The stretches of `text` that its annotations are about. */
export function annotatedSpans(text: string, annotations: Annotation[]): ReportedSpan[] {
  const marks = annotations.flatMap((outer): ReportedSpan | [] => {
    const { url, title, filename, content, index, ...offsets } = outer.url_citation ?? outer;
    if (!/_citation$/.test(String(outer.type))) return [];
    const report: SourceReport = url ? { type: 'web', url, title, text: content } : { type: 'file', title: filename };
    const [start, end] = [offsets.start_index ?? index, offsets.end_index ?? index].map((n) => Number(n) || 0);
    // OpenRouter and xAI give no place, so the source stands behind the whole answer.
    const range = end ? locateQuote(text, { start: start!, end }, undefined)! : { start: 0, end: text.length };
    return { ...range, reports: [report] };
  });
  return onClaims(text, marks);
}

export function numberedSpans(text: string, { citations, search_results: results }: SearchResults): ReportedSpan[] {
  const pages = listOf(results);
  const urls: unknown[] = Array.isArray(citations) ? citations : pages.map(({ url }) => url);
  const marks = [...text.matchAll(/\[(\d+)\]/g)].flatMap(({ 0: marker, 1: number, index }): ReportedSpan | [] => {
    const url = urls[Number(number) - 1];
    const page = pages.find((one) => one.url === url);
    const report: SourceReport = { type: 'web', url, title: page?.title, text: page?.snippet };
    return typeof url === 'string' ? { start: index, end: index + marker.length, reports: [report] } : [];
  });
  return onClaims(text, marks);
}

/** A range that covers only a marker is moved to the claim before it. Markers side by side share that claim. */
function onClaims(text: string, marks: ReportedSpan[]): ReportedSpan[] {
  const spans: ReportedSpan[] = [];
  let floor = 0;
  for (const mark of marks.sort((a, b) => a.start - b.start)) {
    const last = spans.at(-1);
    const isMarker = MARKER.test(text.slice(mark.start, mark.end));
    const range = (isMarker ? (claimBefore(text, mark.start, floor) ?? last) : undefined) ?? mark;
    if (last?.start === range.start && last.end === range.end) last.reports.push(...mark.reports);
    else spans.push({ ...range, reports: mark.reports });
    if (isMarker) floor = mark.end;
  }
  return spans;
}

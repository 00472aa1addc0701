import { printRefs } from '../citations/refs';
import { writeReports, type SourceReport } from '../citations/reported';
import { parseTags, TagReader, type Span } from '../citations/tags';
import { claimBefore, locateQuote } from '../citations/vendor-spans';
import { writeTags } from '../citations/write-tags';
import type { Range } from '../json/parse';
import type { Json } from '../json/value';
import type { Labels } from '../outgoing/labels';

/**
 * The API's id for one of the chat's items, or what the API says of a source of its own, such as a web page. A report
 * with an `id` counts only if that id names none of the chat's items, as with an attached PDF.
 */
export type CitedId = string | (SourceReport & { id?: string });

interface CitedSpan extends Span {
  reports: SourceReport[];
}

/** A citation in an API's own form. Offsets are into the text as the model wrote it. */
export type VendorCite = { ids: CitedId[] } &
  /** Anthropic's: a whole block of text. */
  (
    | ({ form: 'range' } & Range)
    /** Cohere's: the server's offsets into the block that starts at `block`, and the text that it means by them. */
    | ({ form: 'quote'; block: number; quote: string | undefined } & Range)
    /** Mistral's: a point after the claim. */
    | { form: 'point'; at: number }
  );

/** The model's text with all its citations as tags in the chat's own numbering. */
export function tagReply(written: string, cites: readonly VendorCite[], labels: Labels): string {
  const hasTags = written.includes('</co:');
  if (cites.length === 0) return hasTags ? relabel(written, labels) : written;
  const spans = locate(written, cites, labels);
  if (!hasTags) return writeTags(written, spans);
  const { text, spans: own } = parseTags(written);
  const ownSpans = own.map((span) => ({ ...span, refs: span.refs.flatMap((ref) => labels.ofTag(ref)) }));
  return writeTags(text, [...ownSpans, ...inBareText(written, spans)]);
}

/** Changes only the numbers that differ, so that everything else stays as the model wrote it. */
function relabel(written: string, labels: Labels): string {
  let text = '';
  let copied = 0;
  for (const { refs, closer } of parseTags(written).spans) {
    const ours = printRefs(refs.flatMap((ref) => labels.ofTag(ref)));
    if (ours === printRefs(refs)) continue;
    text += `${written.slice(copied, closer.start)}</co: ${ours}>`;
    copied = closer.end;
  }
  return text + written.slice(copied);
}

/** The citations of sources that are not in the chat, which no tag can name. */
export function reportedCitations(written: string, cites: readonly VendorCite[], labels: Labels): Json[] {
  if (cites.every(({ ids }) => ids.every((id) => typeof id === 'string'))) return [];
  const spans = locate(written, cites, labels);
  if (!written.includes('</co:')) return writeReports(written, spans);
  return writeReports(parseTags(written).text, inBareText(written, spans));
}

function resolve(ids: readonly CitedId[], labels: Labels): Pick<CitedSpan, 'refs' | 'reports'> {
  const found: Pick<CitedSpan, 'refs' | 'reports'> = { refs: [], reports: [] };
  for (const cited of ids) {
    if (typeof cited === 'string') found.refs.push(labels.ofId(cited));
    else if (cited.id === undefined || labels.ofId(cited.id).isNowhere) found.reports.push(cited);
    else found.refs.push(labels.ofId(cited.id));
  }
  return found;
}

function locate(text: string, cites: readonly VendorCite[], labels: Labels): CitedSpan[] {
  const spans: CitedSpan[] = [];
  const blocks = new Map<number, string>();
  let lastPoint = 0;
  for (const cite of cites) {
    const cited = resolve(cite.ids, labels);
    if (cite.form === 'range') {
      spans.push({ start: cite.start, end: cite.end, ...cited });
    } else if (cite.form === 'quote') {
      if (!blocks.has(cite.block)) blocks.set(cite.block, text.slice(cite.block));
      const range = locateQuote(blocks.get(cite.block)!, cite, cite.quote);
      if (range) spans.push({ start: cite.block + range.start, end: cite.block + range.end, ...cited });
    } else {
      const claim = claimBefore(text, cite.at, lastPoint);
      if (claim) {
        spans.push({ ...claim, ...cited });
      } else {
        spans.at(-1)?.refs.push(...cited.refs);
        spans.at(-1)?.reports.push(...cited.reports);
      }
      lastPoint = cite.at;
    }
  }
  return spans;
}

function inBareText(written: string, spans: CitedSpan[]): CitedSpan[] {
  const reader = new TagReader();
  const bare = new Map<number, number>();
  let read = 0;
  for (const offset of spans.flatMap(({ start, end }) => [start, end]).sort((a, b) => a - b)) {
    reader.push(written.slice(read, offset));
    bare.set((read = offset), reader.text.length);
  }
  return spans.map((span) => ({ ...span, start: bare.get(span.start)!, end: bare.get(span.end)! }));
}

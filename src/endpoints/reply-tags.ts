import { printRefs } from '../citations/refs';
import { parseTags, TagReader, type Span } from '../citations/tags';
import { claimBefore, locateQuote } from '../citations/vendor-spans';
import { writeTags } from '../citations/write-tags';
import type { Range } from '../json/parse';
import type { Labels } from '../outgoing/labels';

/** A citation in an API's own form. Offsets are into the text as the model wrote it. */
export type VendorCite = { ids: string[] } &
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

function locate(text: string, cites: readonly VendorCite[], labels: Labels): Span[] {
  const spans: Span[] = [];
  const blocks = new Map<number, string>();
  let lastPoint = 0;
  for (const cite of cites) {
    const refs = cite.ids.map((id) => labels.ofId(id));
    if (cite.form === 'range') {
      spans.push({ start: cite.start, end: cite.end, refs });
    } else if (cite.form === 'quote') {
      if (!blocks.has(cite.block)) blocks.set(cite.block, text.slice(cite.block));
      const range = locateQuote(blocks.get(cite.block)!, cite, cite.quote);
      if (range) spans.push({ start: cite.block + range.start, end: cite.block + range.end, refs });
    } else {
      const claim = claimBefore(text, cite.at, lastPoint);
      if (claim) spans.push({ ...claim, refs });
      else spans.at(-1)?.refs.push(...refs);
      lastPoint = cite.at;
    }
  }
  return spans;
}

function inBareText(written: string, spans: Span[]): Span[] {
  const reader = new TagReader();
  const bare = new Map<number, number>();
  let read = 0;
  for (const offset of spans.flatMap(({ start, end }) => [start, end]).sort((a, b) => a - b)) {
    reader.push(written.slice(read, offset));
    bare.set((read = offset), reader.text.length);
  }
  return spans.map(({ start, end, refs }) => ({ start: bare.get(start)!, end: bare.get(end)!, refs }));
}

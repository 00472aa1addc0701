import type { ChatFile } from '../../chat/read';
import { splitAtEscapes } from '../../jinja/escapes';
import { keyRangeOf, rangeOf, type pathAt } from '../../json/locate';
import type { Range } from '../../json/parse';
import { startsWith } from '../../json/path';
import { countAtOrBelow } from '../../common/sorted';
import { ownerOf, pathOfOwner, spanFinder, type Owner } from '../../prompt/owners';
import type { Prompt } from '../../prompt/render';
import type { Tokens } from '../../prompt/tokens/types';
import type { PromptApi, TokenHint } from './types';

export function sourceAt({ json }: ChatFile, { spans }: Prompt, offset: number, step?: -1 | 1): Range | undefined {
  const span = spans[spanFinder(spans)(offset) - (step === -1 ? 1 : 0)];
  if (!span || (!step && span.start > offset)) return undefined;
  return span.key ? keyRangeOf(json, span.path) : rangeOf(json, span.path);
}

export function placesOf({ text, spans }: Prompt, place: ReturnType<typeof pathAt>): ReturnType<PromptApi['placesOf']> {
  const { path = [], within = 0, isKey } = place ?? {};
  if (path.length === 0) return { ranges: [], focus: undefined };
  let found = spans.filter(
    (span) => startsWith(span.path, path) && !(span.key && !isKey && span.path.length === path.length),
  );
  // A value that was rewritten, such as a result turned into text, is traced as a whole.
  if (found.length === 0) found = spans.filter((span) => !span.key && startsWith(path, span.path));
  const piece = splitAtEscapes(text, found).findLast(
    (span) => span.offset !== undefined && !span.key && span.offset < within,
  );
  const focus = piece ? Math.min(piece.start + within - piece.offset!, piece.end - 1) : found[0]?.start;
  return { ranges: found.map(({ start, end }) => ({ start, end })), focus };
}

/** The tokens of each message, tool and document: its own data, and the template's text between the pieces of that. */
export function tokenHints({ json, chat }: ChatFile, { spans }: Prompt, { ends }: Tokens): TokenHint[] {
  const stretches: (Range & { owner: Owner | undefined })[] = [];
  for (const { start, end, path } of spans) {
    const owner = ownerOf(chat, path);
    const last = stretches.at(-1);
    if (last && last.owner?.kind === owner?.kind && last.owner?.index === owner?.index) last.end = end;
    else stretches.push({ start, end, owner });
  }
  const hints = new Map<string, TokenHint>();
  for (const { start, end, owner } of stretches) {
    if (!owner) continue;
    const key = `${owner.kind} ${owner.index}`;
    if (!hints.has(key))
      hints.set(key, { kind: owner.kind, offset: rangeOf(json, pathOfOwner(chat, owner)).start, tokens: 0 });
    hints.get(key)!.tokens += countAtOrBelow(ends, end - 1) + 1 - countAtOrBelow(ends, start);
  }
  return [...hints.values()];
}

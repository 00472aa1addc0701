import type { LoadedChat } from '../../chat/loaded';
import { positionsIn } from '../../common/lines';
import { splitAtEscapes } from '../../jinja/escapes';
import { rangeOf, type pathAt } from '../../json/locate';
import type { Range } from '../../json/parse';
import { startsWith } from '../../json/path';
import { countAtOrBelow } from '../../common/sorted';
import { ownPathOf, spanOfValue, type Span } from '../../language/spans';
import { ownerOf, pathOfOwner, spanFinder, type Owner } from '../../prompt/owners';
import type { Prompt } from '../../prompt/render';
import type { Tokens } from '../../prompt/tokens/types';
import type { PromptApi, TokenHint } from './types';

export function sourceAt(loaded: LoadedChat, { text, spans }: Prompt, offset: number, step?: -1 | 1): Span | undefined {
  const span = spans[spanFinder(spans)(offset) - (step === -1 ? 1 : 0)];
  if (!span || (!step && span.start > offset)) return undefined;
  const { file } = loaded.placeOf(span.path);
  if (!file.isText) return spanOfValue(loaded, span.path, span.key);
  // A shared prompt may run to pages, so the answer is the line that was clicked.
  const piece = splitAtEscapes(text, [span]).findLast(({ start }) => start <= offset) ?? span;
  const within = piece.offset === undefined ? 0 : piece.offset + (step ? 0 : offset - piece.start);
  const { line } = positionsIn(file.json.value as string)(within);
  const lineText = (file.json.value as string).split(/\r\n?|\n/)[line - 1] ?? '';
  const elsewhere = { file: file.path, from: { line, column: 1 }, to: { line, column: lineText.length + 1 } };
  return { start: 0, end: 0, elsewhere };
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

/**
 * The tokens of each message, tool and document: its own data, and the template's text between the pieces of that. What
 * one `$file` or `extends` brings is added up there.
 */
export function tokenHints(loaded: LoadedChat, { spans }: Prompt, { ends }: Tokens): TokenHint[] {
  const { chat, own } = loaded;
  const stretches: (Range & { owner: Owner | undefined })[] = [];
  for (const { start, end, path } of spans) {
    const owner = ownerOf(chat, path);
    const last = stretches.at(-1);
    if (last && last.owner?.kind === owner?.kind && last.owner?.index === owner?.index) last.end = end;
    else stretches.push({ start, end, owner });
  }
  const hints = new Map<number, TokenHint>();
  for (const { start, end, owner } of stretches) {
    if (!owner) continue;
    const offset = rangeOf(own.json, ownPathOf(loaded, pathOfOwner(chat, owner))).start;
    if (!hints.has(offset)) hints.set(offset, { kind: owner.kind, offset, tokens: 0 });
    hints.get(offset)!.tokens += countAtOrBelow(ends, end - 1) + 1 - countAtOrBelow(ends, start);
  }
  return [...hints.values()];
}

import type { Node } from 'jsonc-parser';
import { parseDocument, parseValue, type Range } from '../json/parse';
import { printPretty } from '../json/print';
import { textOf, textsOf } from '../outgoing/pieces';
import type { ModelRequest } from './protocol';

/** The body laid out for people, with the ranges of the text that Chatfile added to its messages. */
export function showRequest({ body, outgoing }: ModelRequest): { text: string; added: Range[] } {
  const text = printPretty(parseValue(body) ?? body);
  const altered = (outgoing?.messages ?? []).flatMap(textsOf).filter((pieces) => pieces.some(({ path }) => !path));
  const piecesByText = new Map(altered.map((pieces) => [textOf(pieces), pieces]));
  const added: Range[] = [];
  const visit = ({ value, offset, children }: Node): void => {
    let start = offset + 1;
    for (const piece of piecesByText.get(value as string) ?? []) {
      const end = start + JSON.stringify(piece.text).length - 2;
      if (!piece.path) added.push({ start: added.at(-1)?.end === start ? added.pop()!.start : start, end });
      start = end;
    }
    children?.forEach(visit);
  };
  if (altered.length > 0) parseDocument(text).tree?.children?.forEach(visit);
  return { text, added };
}

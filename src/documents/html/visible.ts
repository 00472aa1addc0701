import { Parser } from 'htmlparser2';
import { positionsIn } from '../../common/lines';
import { hidingStyles, type Attributes } from './styles';

/** A page as a flat list, since a tree of unclosed tags can be too deep to walk. */
export type Piece =
  | { kind: 'open'; tag: string; attributes: Attributes; line: number }
  | { kind: 'close'; tag: string }
  | { kind: 'text'; text: string; isVerbatim: boolean; line: number };

const NOT_CONTENT = new Set(['script', 'style', 'template', 'noscript', 'svg', 'nav', 'select', 'title']);
const STRUCK_OUT = new Set(['del', 's', 'strike']);

interface OpenElement {
  /** It takes no room on the page. */
  isAbsent: boolean;
  /** It keeps its place, such as a column, but its text is invisible or struck out. */
  isBlank: boolean;
  isVerbatim: boolean;
  isTitle: boolean;
}

/** What a reader of the page takes as its current text, and the page's title. */
export function visiblePieces(html: string): { pieces: Piece[]; title: string } {
  const positionOf = positionsIn(html);
  const hidingOf = hidingStyles(styleSheetOf(html));
  const pieces: Piece[] = [];
  const open: OpenElement[] = [];
  let title = '';
  const parser = new Parser({
    onopentag(tag, attributes) {
      const parent = open.at(-1);
      const hiding = hidingOf(tag, attributes);
      const isAbsent = parent?.isAbsent || NOT_CONTENT.has(tag) || 'hidden' in attributes || hiding === 'absent';
      const isBlank = parent?.isBlank || STRUCK_OUT.has(tag) || hiding === 'blank';
      const isVerbatim = parent?.isVerbatim || tag === 'pre';
      // Some pages hide everything until a script has run.
      const isPage = tag === 'html' || tag === 'body';
      open.push({
        isAbsent: isAbsent && !isPage,
        isBlank: isBlank && !isPage,
        isVerbatim,
        isTitle: tag === 'title' && !parent?.isAbsent,
      });
      if (open.at(-1)!.isAbsent) return;
      const { line } = positionOf(parser.startIndex);
      pieces.push({ kind: 'open', tag, attributes, line });
      // 10<sup>2</sup> is not 102.
      if (tag === 'sup' && !isBlank) pieces.push({ kind: 'text', text: '^', isVerbatim, line });
    },
    ontext(text) {
      const { isAbsent, isBlank, isVerbatim = false, isTitle } = open.at(-1) ?? {};
      if (isTitle) title += text;
      if (isAbsent || isBlank) return;
      pieces.push({ kind: 'text', text, isVerbatim, line: positionOf(parser.startIndex).line });
    },
    onclosetag(tag) {
      if (!open.pop()?.isAbsent) pieces.push({ kind: 'close', tag });
    },
  });
  parser.end(html);
  return { pieces, title };
}

/** The page's own `<style>` elements, less those that apply only in print or without scripts. */
function styleSheetOf(html: string): string {
  let sheet = '';
  let applies = false;
  let isInNoscript = false;
  new Parser({
    onopentag(tag, { media = 'all' }) {
      if (tag === 'noscript') isInNoscript = true;
      applies = tag === 'style' && !isInNoscript && /^(all|screen)$/i.test(media);
    },
    ontext: (text) => void (applies && (sheet += text)),
    onclosetag(tag) {
      if (tag === 'noscript') isInNoscript = false;
      applies = false;
    },
  }).end(html);
  return sheet;
}

import { Parser } from 'htmlparser2';
import { positionsIn } from '../common/lines';
import { OutlineWriter, type Outline } from './outline';

const UNSEEN = new Set(['script', 'style', 'template', 'noscript', 'svg', 'nav', 'select', 'title']);
const PARAGRAPHS =
  'p div section article main header footer aside blockquote pre ul ol dl table figure hr h1 h2 h3 h4 h5 h6';

/** What parts an element from its neighbours. Of several in a row, the last in this list wins. */
const GAPS = ['', ' ', ' | ', '\n', '\n\n'];
const GAP_OF = new Map([
  ...['td', 'th'].map((tag) => [tag, 2] as const),
  ...['br', 'li', 'tr', 'dt', 'dd', 'caption', 'figcaption', 'summary'].map((tag) => [tag, 3] as const),
  ...PARAGRAPHS.split(' ').map((tag) => [tag, 4] as const),
]);

/** The text that a reader of the page sees. */
export function outlineHtml(html: string): Outline {
  const positionOf = positionsIn(html);
  const writer = new OutlineWriter();
  writer.sections.push({ start: 0 });
  const open: { isUnseen: boolean; isVerbatim: boolean; isTitle: boolean }[] = [];
  let heading: { start: number; text: string } | undefined;
  let title = '';
  let gap = 0;
  const widenGap = (width = 0): void => void (gap = Math.max(gap, width));

  const write = (words: string, line: number): void => {
    const piece = (writer.text === '' ? '' : GAPS[gap]!) + words;
    if (heading?.text === '') heading.start = writer.text.length + piece.length - words.length;
    if (heading) heading.text += piece;
    writer.write(piece, line);
    gap = 0;
  };
  const parser = new Parser({
    onopentag(tag, attributes) {
      const parent = open.at(-1);
      const isUnseen = parent?.isUnseen || UNSEEN.has(tag) || 'hidden' in attributes;
      open.push({
        isUnseen,
        isVerbatim: parent?.isVerbatim || tag === 'pre',
        isTitle: tag === 'title' && !parent?.isUnseen,
      });
      if (isUnseen) return;
      widenGap(GAP_OF.get(tag));
      if (/^h[1-6]$/.test(tag)) heading = { start: 0, text: '' };
      // 10<sup>2</sup> is not 102.
      if (tag === 'sup') write('^', positionOf(parser.startIndex).line);
    },
    ontext(text) {
      const { isUnseen, isVerbatim, isTitle } = open.at(-1) ?? {};
      if (isTitle) title += text;
      if (isUnseen) return;
      const { line } = positionOf(parser.startIndex);
      text.split('\n').forEach((part, i) => {
        const words = isVerbatim ? part : part.replace(/[ \t]+/g, ' ').replace(/^ | $/g, '');
        if (i > 0 || (!isVerbatim && /^[ \t]/.test(part))) widenGap(isVerbatim ? 3 : 1);
        if (words !== '') write(words, line + i);
        if (!isVerbatim && /[ \t]$/.test(part)) widenGap(1);
      });
    },
    onclosetag(tag) {
      if (open.pop()?.isUnseen) return;
      widenGap(GAP_OF.get(tag));
      if (!heading || !/^h[1-6]$/.test(tag)) return;
      const text = heading.text.replace(/\s+/g, ' ').trim();
      if (text)
        writer.sections.push({
          start: heading.start,
          heading: { level: Number(tag[1]), text, end: writer.text.length },
        });
      heading = undefined;
    },
  });
  parser.end(html);
  return { ...writer, title: title.replace(/\s+/g, ' ').trim() || undefined };
}

import { positionsIn } from '../common/lines';
import type { Outline, Section } from './outline';

/** `firstLine` is where the text starts in its file. Lines must end in `\n`. */
export function outlineText(text: string, firstLine = 1): Outline {
  const positionOf = positionsIn(text);
  const lineOf = (offset: number): number => positionOf(offset).line + firstLine - 1;
  return {
    text,
    sections: [{ start: 0 }],
    place: ({ start, end }) => ({ line: lineOf(start), endLine: lineOf(end - 1) }),
  };
}

const FRONT_MATTER = /^---\n((?:[\w-]+:.*\n)(?:.*\n){0,100}?)---\n/;

// A whole Markdown parser takes about a second for each megabyte, and only headings and fences matter here.
const LANDMARK =
  /^ {0,3}(?:(?<fence>`{3,}(?!`|.*`)|~{3,})(?<info>.*)|(?<hashes>#{1,6})[ \t]+(?<atx>\S.*))$|(?<=^\n|(?<![^]))(?<setext>[^\s>|*-].*)\r?\n(?<rule>={3,}|-{3,}) *$/gm;

export function outlineMarkdown(text: string, firstLine = 1): Outline {
  const [front = '', fields = ''] = firstLine === 1 ? (FRONT_MATTER.exec(text) ?? []) : [];
  const sections: Section[] = [{ start: 0 }];
  let openFence: string | undefined;
  for (const { 0: line, index: start, groups } of text.matchAll(LANDMARK)) {
    const { fence, info, hashes, atx, setext, rule } = groups!;
    if (start < front.length) continue;
    if (openFence) {
      if (fence?.startsWith(openFence) && info!.trim() === '') openFence = undefined;
    } else if (fence) {
      openFence = fence;
    } else {
      const level = hashes?.length ?? (rule!.startsWith('=') ? 1 : 2);
      const title = (atx ?? setext!).trimEnd().replace(/ #+$/, '');
      sections.push({ start, heading: { level, text: title, end: start + line.trimEnd().length } });
    }
  }
  return { ...outlineText(text, firstLine), sections, title: /^title: *(["']?)(.+?)\1 *$/m.exec(fields)?.[2] };
}

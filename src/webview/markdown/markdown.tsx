import './markdown.css';
import { t } from '@vscode/l10n';
import type { Code } from 'mdast';
import type { RefObject, VNode } from 'preact';
import { memo } from 'preact/compat';
import { useContext, useMemo, useRef, useState } from 'preact/hooks';
import type { Range } from '../../json/parse';
import type { ClaimView } from '../../view/types';
import { AnswerActionsContext } from '../answer/actions';
import { ClaimEnd, ClaimText } from '../answer/citation';
import { Button } from '../controls';
import { Gradual } from '../gradual';
import { BlockCutter, continuesFence, type Block } from './blocks';
import { drawTree } from './draw';
import { parseMarkdown } from './parse';
import { runsOf } from './runs';
import { useKeptSelection } from './selection';

/** In characters. A book pasted into one message would otherwise keep the page busy for long. */
const SHOWN_AT_A_TIME = 150_000;

interface MarkdownProps {
  text: string;
  claims: ClaimView[];
  /** The claim that the reader is being taken to. */
  focused: ClaimView | undefined;
  isArriving: boolean;
}

/** When the text grows, the blocks that were finished are neither parsed nor drawn again. */
export function Markdown({ text, claims, focused, isArriving }: MarkdownProps): VNode {
  const cutter = useCutter(text);
  const blocks = useMemo(() => [...cutter.blocks, cutter.tail], [cutter, text]);
  const [asked, setAsked] = useState(SHOWN_AT_A_TIME);
  // The amount of text that is shown never shrinks.
  const reached = useRef(0);
  const limit = (reached.current = Math.max(reached.current, asked, isArriving ? text.length : (focused?.end ?? 0)));
  return (
    <div class="markdown" dir="auto">
      {blocks
        .filter(({ start }) => start <= limit)
        .map((block, i) => {
          const from = i === 0 ? -1 : block.start;
          const to = block.start + block.text.length;
          const isInBlock = ({ start, end }: Range): boolean => end > from && (start < to || end === to);
          const inside = claims.filter((claim) => isInBlock(claim) || (claim.mark && isInBlock(claim.mark)));
          const isUrgent = focused !== undefined && inside.includes(focused);
          return (
            <GradualBlock key={i} {...{ block, cutter, isUrgent }} claims={inside} goesOn={goesOn(blocks[i + 1])} />
          );
        })}
      {blocks.at(-1)!.start > limit && (
        <Button kind="link" onClick={() => setAsked(limit + SHOWN_AT_A_TIME)}>
          {t('Show More')}
        </Button>
      )}
    </div>
  );
}

function useCutter(text: string): BlockCutter {
  const last = useRef({ text: '', cutter: new BlockCutter() });
  const hasGrown = text.startsWith(last.current.text);
  const cutter = hasGrown ? last.current.cutter : new BlockCutter();
  cutter.push(hasGrown ? text.slice(last.current.text.length) : text);
  last.current = { text, cutter };
  return cutter;
}

/** The class of a block that the next one carries on. CSS could tell with `:has`, but restyles every block to do so. */
function goesOn(next: Block | undefined): string {
  if (!next?.continues) return '';
  return continuesFence(next) ? 'goes-on fence-goes-on' : 'goes-on';
}

interface BlockProps {
  block: Block;
  cutter: BlockCutter;
  claims: ClaimView[];
}

const GradualBlock = memo(
  ({ goesOn, isUrgent, ...props }: BlockProps & { goesOn: string; isUrgent: boolean }): VNode => {
    const element = useRef<HTMLDivElement>(null);
    return (
      <Gradual
        elementRef={element}
        class={`block ${goesOn} ${continuesFence(props.block) ? 'fence-continued' : ''}`}
        height={guessHeight(props.block.text)}
        isUrgent={isUrgent}
      >
        <MarkdownBlock {...props} element={element} />
      </Gradual>
    );
  },
  (before, now) =>
    before.block === now.block &&
    before.goesOn === now.goesOn &&
    before.isUrgent === now.isUrgent &&
    before.claims.length === now.claims.length &&
    before.claims.every((claim, i) => claim === now.claims[i]),
);

/** For lines of 20 pixels and 80 characters. */
function guessHeight(text: string): number {
  return 20 * text.split('\n').reduce((lines, line) => lines + Math.ceil(line.length / 80), 0);
}

function MarkdownBlock({ block, cutter, claims, element }: BlockProps & { element: RefObject<Element | null> }): VNode {
  useKeptSelection(element.current, claims.length);
  const { copy } = useContext(AnswerActionsContext);
  const source = block.lead + block.text;
  const tree = useMemo(() => parseMarkdown(source), [source]);
  const spans = claims.flatMap((claim) => spansOf(claim, block));
  const { runs, stray } = runsOf(tree, source, block.start - block.lead.length, spans);
  const drawEnd = ({ claim, hasEnd }: Span): VNode | false => hasEnd && <ClaimEnd claim={claim} />;
  const drawSpan = (text: string, covering: Span[]): VNode | false =>
    !covering.some(({ isMark }) => isMark) && <ClaimText text={text} claims={covering.map(({ claim }) => claim)} />;
  return (
    <>
      {stray.map(drawEnd)}
      {drawTree(tree, {
        runs,
        drawEnd,
        listStart: block.listStart,
        drawSpan,
        copyCode: (node) => copy(wholeCode([...cutter.blocks, cutter.tail], block, node)),
      })}
    </>
  );
}

interface Span extends Range {
  claim: ClaimView;
  /** The claim's numbers and its sign follow this span. */
  hasEnd: boolean;
  /** The app's own mark is not drawn, since the numbers stand in its place. */
  isMark: boolean;
}

function spansOf(claim: ClaimView, { start: from, text }: Block): Span[] {
  const { start, end, mark } = claim;
  // The lead is not this block's own text, so nothing in it is cited.
  const words = { claim, start: Math.max(start, from), end, hasEnd: !mark, isMark: false };
  if (!mark || mark.start < from || mark.start >= from + text.length) return [words];
  const space = mark.start === end + 1 && text[end - from] === ' ' ? 1 : 0;
  return [
    ...(end > from ? [words] : []),
    { claim, start: mark.start - space, end: mark.end, hasEnd: true, isMark: true },
  ];
}

/** A long fence is drawn in several blocks, and copied as one. */
function wholeCode(blocks: Block[], block: Block, node: Code): string {
  const index = blocks.findIndex(({ start }) => start === block.start);
  let code = node.value;
  let isOpen = node.position!.end.offset! >= (block.lead + block.text).trimEnd().length;
  for (let i = index + 1; isOpen && blocks[i] && continuesFence(blocks[i]!); i++) {
    const { children } = parseMarkdown(blocks[i]!.lead + blocks[i]!.text);
    code += (blocks[i - 1]!.text.endsWith('\n') ? '\n' : '') + (children[0] as Code).value;
    isOpen = children.length === 1;
  }
  return code;
}

import './markdown.css';
import { t } from '@vscode/l10n';
import type { Code } from 'mdast';
import type { VNode } from 'preact';
import { memo } from 'preact/compat';
import { useContext, useMemo, useRef, useState } from 'preact/hooks';
import type { CitationView } from '../../view/types';
import { AnswerActionsContext } from '../answer/actions';
import { CitationNumbers, CitedText } from '../answer/citation';
import { Button } from '../controls';
import { Gradual } from '../gradual';
import { BlockCutter, continuesFence, type Block } from './blocks';
import { drawTree } from './draw';
import { parseMarkdown } from './parse';
import { runsOf } from './runs';

/** In characters. A book pasted into one message would otherwise keep the page busy for long. */
const SHOWN_AT_A_TIME = 150_000;

interface MarkdownProps {
  text: string;
  citations: CitationView[];
  /** The citation that the reader is being taken to. */
  focused: CitationView | undefined;
  isArriving: boolean;
}

/** When the text grows, the blocks that were finished are neither parsed nor drawn again. */
export function Markdown({ text, citations, focused, isArriving }: MarkdownProps): VNode {
  const cutter = useCutter(text);
  const blocks = useMemo(() => [...cutter.blocks, cutter.tail], [cutter, text]);
  const [asked, setAsked] = useState(SHOWN_AT_A_TIME);
  // What the reader has been shown is never taken away.
  const reached = useRef(0);
  const limit = (reached.current = Math.max(reached.current, asked, isArriving ? text.length : (focused?.end ?? 0)));
  return (
    <div class="markdown" dir="auto">
      {blocks
        .filter(({ start }) => start <= limit)
        .map((block, i) => {
          const from = i === 0 ? -1 : block.start;
          const to = block.start + block.text.length;
          const inside = citations.filter(({ start, end }) => end > from && (start < to || end === to));
          const isUrgent = focused !== undefined && inside.includes(focused);
          return (
            <GradualBlock key={i} {...{ block, cutter, isUrgent }} citations={inside} goesOn={goesOn(blocks[i + 1])} />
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
  citations: CitationView[];
}

const GradualBlock = memo(
  ({ goesOn, isUrgent, ...props }: BlockProps & { goesOn: string; isUrgent: boolean }): VNode => (
    <Gradual
      class={`block ${goesOn} ${continuesFence(props.block) ? 'fence-continued' : ''}`}
      height={guessHeight(props.block.text)}
      isUrgent={isUrgent}
    >
      <MarkdownBlock {...props} />
    </Gradual>
  ),
  (before, now) =>
    before.block === now.block &&
    before.goesOn === now.goesOn &&
    before.isUrgent === now.isUrgent &&
    before.citations.length === now.citations.length &&
    before.citations.every((citation, i) => citation === now.citations[i]),
);

/** For lines of 20 pixels and 80 characters. */
function guessHeight(text: string): number {
  return 20 * text.split('\n').reduce((lines, line) => lines + Math.ceil(line.length / 80), 0);
}

function MarkdownBlock({ block, cutter, citations }: BlockProps): VNode {
  const { copy } = useContext(AnswerActionsContext);
  const source = block.lead + block.text;
  const tree = useMemo(() => parseMarkdown(source), [source]);
  // The lead is not this block's own text, so nothing in it is cited.
  const spans = citations.map((citation) => ({
    citation,
    start: Math.max(citation.start, block.start),
    end: citation.end,
  }));
  const { runs, stray } = runsOf(tree, source, block.start - block.lead.length, spans);
  const drawEnd = ({ citation }: (typeof spans)[0]): VNode => <CitationNumbers citation={citation} />;
  return (
    <>
      {stray.map(drawEnd)}
      {drawTree(tree, {
        runs,
        drawEnd,
        listStart: block.listStart,
        drawSpan: (text, covering) => <CitedText text={text} citations={covering.map(({ citation }) => citation)} />,
        copyCode: (node) => copy(wholeCode([...cutter.blocks, cutter.tail], block, node)),
      })}
    </>
  );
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

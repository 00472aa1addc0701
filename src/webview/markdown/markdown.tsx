import './markdown.css';
import { t } from '@vscode/l10n';
import type { Code } from 'mdast';
import type { VNode } from 'preact';
import { memo } from 'preact/compat';
import { useContext, useMemo, useState } from 'preact/hooks';
import type { CitationView } from '../../view/types';
import { AnswerActionsContext } from '../answer/actions';
import { CitationNumbers, CitedText } from '../answer/citation';
import { Button } from '../controls';
import { cutBlocks, type Block, type BlockCutter } from './blocks';
import { drawTree } from './draw';
import { parseBlock, parseMarkdown } from './parse';
import { runsOf } from './runs';

const NONE: CitationView[] = [];
/** In characters. A book pasted into one message would otherwise freeze the page. */
const DRAWN_AT_ONCE = 150_000;

export function Markdown({ text, citations = NONE }: { text: string; citations?: CitationView[] }): VNode {
  const blocks = useMemo(() => cutBlocks(text), [text]);
  const all = useMemo(() => () => blocks, [blocks]);
  const [limit, setLimit] = useState(DRAWN_AT_ONCE);
  return (
    <div class="markdown" dir="auto">
      {blocks
        .filter(({ start }) => start < limit)
        .map((block, i) => {
          const from = i === 0 ? -1 : block.start;
          const to = block.start + block.text.length;
          const inside = citations.filter(({ start, end }) => end > from && (start < to || end === to));
          return <MarkdownBlock key={i} block={block} all={all} citations={inside.length > 0 ? inside : NONE} />;
        })}
      {blocks.at(-1)!.start >= limit && (
        <Button kind="link" onClick={() => setLimit(limit + DRAWN_AT_ONCE)}>
          {t('Show More')}
        </Button>
      )}
    </div>
  );
}

/** Markdown that is still arriving. Finished blocks are neither parsed nor drawn again. */
export function GrowingMarkdown({ cutter }: { cutter: BlockCutter }): VNode {
  const all = useMemo(() => () => [...cutter.blocks, cutter.tail], [cutter]);
  return (
    <div class="markdown" dir="auto">
      {all().map((block, i) => (
        <MarkdownBlock key={i} block={block} all={all} citations={NONE} isGrowing={i === cutter.blocks.length} />
      ))}
    </div>
  );
}

interface BlockProps {
  block: Block;
  all: () => Block[];
  citations: CitationView[];
  isGrowing?: boolean;
}

const MarkdownBlock = memo(({ block, all, citations, isGrowing }: BlockProps): VNode => {
  const { copy } = useContext(AnswerActionsContext);
  const source = block.lead + block.text;
  const tree = isGrowing ? parseMarkdown(source) : parseBlock(source);
  const shift = block.start - block.lead.length;
  // The lead is not this block's own text, so nothing in it is cited.
  const spans = citations.map((citation) => ({
    citation,
    start: Math.max(citation.start, block.start),
    end: citation.end,
  }));
  const { runs, stray } = runsOf(tree, source, shift, spans);
  const drawEnd = ({ citation }: (typeof spans)[0]): VNode => <CitationNumbers citation={citation} />;
  return (
    <div class={block.continues ? 'block continued' : 'block'}>
      {stray.map(drawEnd)}
      {drawTree(tree, {
        runs,
        drawEnd,
        listStart: block.listStart,
        drawSpan: (text, covering) => <CitedText text={text} citations={covering.map(({ citation }) => citation)} />,
        copyCode: (node) => copy(wholeCode(all(), block, node)),
      })}
    </div>
  );
});

/** A long fence is drawn in several blocks, and copied as one. */
function wholeCode(blocks: Block[], block: Block, node: Code): string {
  const index = blocks.findIndex(({ start }) => start === block.start);
  let code = node.value;
  let isOpen = node.position!.end.offset! >= (block.lead + block.text).trimEnd().length;
  for (let i = index + 1; isOpen && blocks[i]?.lead.match(/^[`~]/); i++) {
    const { children } = parseBlock(blocks[i]!.lead + blocks[i]!.text);
    code += (blocks[i - 1]!.text.endsWith('\n') ? '\n' : '') + (children[0] as Code).value;
    isOpen = children.length === 1;
  }
  return code;
}

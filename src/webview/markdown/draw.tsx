import { t } from '@vscode/l10n';
import type { Code, Nodes, Parents, Root, Table } from 'mdast';
import { h, type ComponentChild, type VNode } from 'preact';
import { Icon } from '../controls';
import { CodeBlock } from './code';
import { textOf, type Leaf, type Run } from './runs';

export interface Drawing<Span> {
  runs: Map<Leaf, Run<Span>[]>;
  drawSpan: (text: string, spans: Span[]) => ComponentChild;
  drawEnd: (span: Span) => ComponentChild;
  copyCode: (node: Code) => void;
  /** Overrides the number of the first item, if the tree starts with a list. */
  listStart?: number;
}

/** Any other scheme, `command:` and `javascript:` among them, could act inside the editor. */
const SAFE_LINK = /^(?:https?:\/\/|mailto:)/i;

const TAGS = { paragraph: 'p', blockquote: 'blockquote', emphasis: 'em', strong: 'strong', delete: 'del' } as const;

/** Only the elements named here are ever made, and the text becomes only text nodes, so there is nothing to sanitize. */
export function drawTree<Span>(
  tree: Root,
  { runs, drawSpan, drawEnd, copyCode, listStart }: Drawing<Span>,
): ComponentChild {
  /** A button cannot stand inside a link, so the numbers of citations that end there wait for its end. */
  let heldEnds: ComponentChild[] | undefined;

  const drawText = (leaf: Leaf): ComponentChild =>
    runs.get(leaf)?.map(({ text, spans, ending }) => {
      const ends = ending.map(drawEnd);
      heldEnds?.push(ends);
      return [spans.length > 0 ? drawSpan(text, spans) : text, !heldEnds && ends];
    }) ?? textOf(leaf);

  const drawChildren = (node: Parents): ComponentChild => node.children.map(draw);

  const drawLink = (url: string, drawLabel: () => ComponentChild): ComponentChild => {
    if (heldEnds) return drawLabel();
    const ends = (heldEnds = []);
    const label = drawLabel();
    heldEnds = undefined;
    return [SAFE_LINK.test(url) ? h('a', { href: url, title: url }, label) : <span title={url}>{label}</span>, ends];
  };

  const drawTable = ({ children: [head, ...body], align }: Table): VNode => {
    const drawRow = (row: Table['children'][0], tag: 'th' | 'td'): VNode => (
      <tr>{row.children.map((cell, i) => h(tag, { class: align?.[i] ?? undefined }, drawChildren(cell)))}</tr>
    );
    return (
      <div class="table" tabIndex={0} role="group" aria-label={t('Table')}>
        <table>
          <thead>{drawRow(head!, 'th')}</thead>
          <tbody>{body.map((row) => drawRow(row, 'td'))}</tbody>
        </table>
      </div>
    );
  };

  const draw = (node: Nodes): ComponentChild => {
    switch (node.type) {
      case 'text':
        return drawText(node);
      case 'paragraph':
      case 'blockquote':
      case 'emphasis':
      case 'strong':
      case 'delete':
        return h(TAGS[node.type], null, drawChildren(node));
      case 'heading':
        return h(`h${node.depth}`, null, drawChildren(node));
      case 'list': {
        if (!node.ordered) return <ul>{drawChildren(node)}</ul>;
        const start = (node === tree.children[0] && listStart) || (node.start ?? 1);
        const digits = String(start + node.children.length - 1).length;
        return h('ol', { start, style: { '--digits': digits } }, drawChildren(node));
      }
      case 'listItem':
        return (
          <li class={typeof node.checked === 'boolean' ? 'task' : undefined}>
            {typeof node.checked === 'boolean' && (
              <input type="checkbox" disabled checked={node.checked} aria-label={t('Done')} />
            )}
            {drawChildren(node)}
          </li>
        );
      case 'inlineCode':
        return <code>{drawText(node)}</code>;
      case 'code':
        return (
          <CodeBlock code={node.value} language={node.lang ?? ''} onCopy={() => copyCode(node)}>
            {runs.has(node) ? drawText(node) : undefined}
          </CodeBlock>
        );
      case 'link':
        return drawLink(node.url, () => (node.children.length > 0 ? drawChildren(node) : node.url));
      // An image's address can carry the chat to whoever serves it, so it is never fetched.
      case 'image':
        return (
          <span class="unloaded-image" title={t('This image is not loaded: {0}', node.url)}>
            <Icon icon="file-media" /> {drawText(node)}
          </span>
        );
      case 'table':
        return drawTable(node);
      case 'break':
        return <br />;
      case 'thematicBreak':
        return <hr />;
      default:
        return 'children' in node ? drawChildren(node) : null;
    }
  };
  return draw(tree);
}

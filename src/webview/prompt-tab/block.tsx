import { Component, createRef, type ComponentChildren, type VNode } from 'preact';
import type { Run } from '../../view/prompt/types';
import type { Row } from './rows';

interface Props {
  rows: Row[];
  /** For each row, the positions of the runs to highlight, joined by commas, so that they compare by value. */
  marked: string[];
  showsSpaces: boolean;
  /** The first blocks are drawn in full at once, so that they never flash as plain text. */
  isFirst: boolean;
}

const waiting = new WeakMap<Element, () => void>();
const nearing = new IntersectionObserver(
  (entries) => entries.forEach(({ isIntersecting, target }) => isIntersecting && waiting.get(target)?.()),
  { root: document, scrollMargin: '1500px' },
);

/** A block's rows are plain text, which Find and selection can use, until it nears the screen. */
export class BlockView extends Component<Props, { isNear: boolean }> {
  private readonly element = createRef<HTMLDivElement>();

  override componentDidMount(): void {
    const element = this.element.current!;
    waiting.set(element, () => {
      nearing.unobserve(element);
      this.setState({ isNear: true });
    });
    nearing.observe(element);
  }

  override componentWillUnmount(): void {
    nearing.unobserve(this.element.current!);
  }

  override shouldComponentUpdate({ rows, marked, showsSpaces }: Props, state: { isNear: boolean }): boolean {
    const { props } = this;
    return (
      rows.length !== props.rows.length ||
      rows.some((row, i) => row !== props.rows[i] || marked[i] !== props.marked[i]) ||
      showsSpaces !== props.showsSpaces ||
      state.isNear !== this.state.isNear
    );
  }

  override render(): VNode {
    const { rows, marked, showsSpaces, isFirst } = this.props;
    const isDrawn = this.state.isNear || isFirst;
    return (
      <div class="prompt-block" style={{ '--rows': rows.length }} ref={this.element}>
        {rows.map(({ key, runs, text }, i) => (
          <div class="prompt-row" key={key}>
            {isDrawn ? drawRuns(runs, marked[i]!, showsSpaces) : text}
          </div>
        ))}
      </div>
    );
  }
}

function drawRuns(runs: Run[], marked: string, showsSpaces: boolean): VNode[] {
  const marks = new Set(marked.split(','));
  return runs.map((run, i) => drawRun(run, marks.has(String(i)), showsSpaces));
}

function drawRun({ text, kind, ids }: Run, isMarked: boolean, showsSpaces: boolean): VNode {
  const endsLine = text.endsWith('\n');
  const body = endsLine ? text.slice(0, -1) : text;
  return (
    <span class={isMarked ? `${kind} marked` : kind}>
      {showsSpaces ? withSpaces(body) : body}
      {endsLine && <span class="line-end" />}
      {ids !== undefined && <span class="token-end" data-ids={ids} />}
      {endsLine && '\n'}
    </span>
  );
}

/** The marks are drawn by CSS, so that the page's text stays the prompt's. */
function withSpaces(text: string): ComponentChildren {
  return text.split(/( +|[\p{White_Space}\p{Cf}])/u).map((part, i) => {
    if (i % 2 === 0) return part;
    const code = part.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0');
    const mark = part === '\t' ? '→' : `U+${code}`;
    return part[0] === ' ' ? <span class="space">{part}</span> : <span data-unseen={mark}>{part}</span>;
  });
}

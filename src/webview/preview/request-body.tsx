import type { ComponentChild, VNode } from 'preact';
import type { MarkedText } from '../../view/types';
import { Gradual } from '../gradual';
import { Marked } from '../marked';

const LINE_HEAD = /^( *)("[^"\\]*"(?=:))?/;
const LINES_IN_PART = 50;
const LINE_HEIGHT = 18;

/** Laid-out JSON whose long strings wrap under their key. No mark crosses a line, since each lies in a string. */
export function RequestBody({ text, marks }: MarkedText): VNode {
  let lineStart = 0;
  let nextMark = 0;
  const lines = text.split('\n').map((line) => {
    const [head, indent, key] = LINE_HEAD.exec(line)!;
    const shift = lineStart + head.length;
    const firstMark = nextMark;
    lineStart += line.length + 1;
    while (nextMark < marks.length && marks[nextMark]!.start < lineStart) nextMark++;
    const own = marks.slice(firstMark, nextMark).map(({ start, end }) => ({ start: start - shift, end: end - shift }));
    return (
      <div class="request-row" style={{ '--hang': `${indent!.length + 2}ch` }}>
        {indent}
        {key && <span class="hljs-attr">{key}</span>}
        <Marked text={line.slice(head.length)} marks={own} class="added" draw={breakAtNewlines} />
      </div>
    );
  });
  return (
    <pre class="request-body">
      {Array.from({ length: Math.ceil(lines.length / LINES_IN_PART) }, (_, i) => {
        const part = lines.slice(i * LINES_IN_PART, (i + 1) * LINES_IN_PART);
        return (
          <Gradual height={part.length * LINE_HEIGHT}>
            <>{part}</>
          </Gradual>
        );
      })}
    </pre>
  );
}

/** An escaped line break also breaks the line on screen, but not in what is selected and copied. */
function breakAtNewlines(text: string): ComponentChild {
  return text.split(/(\\.)/).map((piece) => (piece === '\\n' ? <span class="newline">{piece}</span> : piece));
}

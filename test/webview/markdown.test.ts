import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseTags } from '../../src/citations/tags';
import { BlockCutter } from '../../src/webview/markdown/blocks';
import { drawTree } from '../../src/webview/markdown/draw';
import { parseMarkdown } from '../../src/webview/markdown/parse';
import { runsOf } from '../../src/webview/markdown/runs';

/** The elements that would be drawn, with cited text in «» and each citation's number as †. */
function drawn(written) {
  const { text, spans } = parseTags(written);
  const tree = parseMarkdown(text);
  const { runs, stray } = runsOf(tree, text, 0, spans);
  const print = (node) => {
    if (Array.isArray(node)) return node.map(print).join('');
    if (typeof node !== 'object' || node === null) return node || '';
    const { type, props } = node;
    if (typeof type !== 'string') return print(props.children ?? props.code);
    return `<${type}${props.href ? ` ${props.href}` : ''}>${print(props.children)}</${type}>`;
  };
  return (
    '†'.repeat(stray.length) + print(drawTree(tree, { runs, drawSpan: (text) => `«${text}»`, drawEnd: () => '†' }))
  );
}

const co = (text) => `<co>${text}</co: 0:[0]>`;

describe('citations across formatting', () => {
  test.each([
    [`a ${co('b')} c`, '<p>a «b»† c</p>'],
    [co('**250** units'), '<p><strong>«250»</strong>« units»†</p>'],
    [co('**all**'), '<p><strong>«all»†</strong></p>'],
    [`**a ${co('b** c')} d`, '<p><strong>a «b»</strong>« c»† d</p>'],
    [`- ${co('a\n- b')}`, '<ul><li><p>«a»</p></li><li><p>«b»†</p></li></ul>'],
    [`> a\n> b ${co('c')} d`, '<blockquote><p>a\nb «c»† d</p></blockquote>'],
    [`&amp; \\* &#128512; ${co('x &lt; y')} &nope; z`, '<p>& * 😀 «x < y»† &nope; z</p>'],
    [co('use `npm ci`'), '<p>«use »<code>«npm ci»†</code></p>'],
    [`[${co('docs')}](https://a.example)`, '<p><a https://a.example>«docs»</a>†</p>'],
    [`销量😀是${co('**250。**')}很好`, '<p>销量😀是<strong>«250。»†</strong>很好</p>'],
    [`<co>a <co>b</co: 0:[0]> c</co: 0:[1]>`, '<p>«a »«b»†« c»†</p>'],
    [`a${co('')} b`, '<p>a† b</p>'],
    [co(''), '†'],
    [
      `|a|\n|-|\n|${co('x \\| y')}|`,
      '<div><table><thead><tr><th>a</th></tr></thead><tbody><tr><td>«x | y»†</td></tr></tbody></table></div>',
    ],
  ])('%j', (written, expected) => expect(drawn(written)).toBe(expected));

  test('each citation gets one number, and changes no text', () => {
    const atoms = [
      '*',
      '**',
      '_',
      ' ',
      '\n',
      '\n\n',
      '- ',
      '> ',
      '# ',
      'a',
      '字',
      '😀',
      '&amp;',
      '\\',
      '[',
      '](x)',
      '\t',
      '|',
    ];
    const text = fc.array(fc.constantFrom(...atoms), { maxLength: 8 }).map((parts) => parts.join(''));
    fc.assert(
      fc.property(text, text, text, (before, cited, after) => {
        // In indented code a tag is only text.
        fc.pre(parseTags(before + co(cited) + after).code.length === 0);
        const marked = drawn(before + co(cited) + after);
        expect(marked.split('†')).toHaveLength(2);
        expect(marked.replace(/[«»†]/g, '')).toBe(drawn(before + cited + after));
      }),
      { seed: 7, numRuns: 300 },
    );
  });
});

describe("a model's text does nothing, and none of it is lost", () => {
  test.each([
    ['<script>alert(1)</script>', '<p><script>alert(1)</script></p>'],
    ['<div>\n**a**\n</div> <!-- b -->', '<p><div>\n<strong>a</strong>\n</div> <!-- b --></p>'],
    [
      '[a](javascript:alert(1)) [b](command:x) [c](file:///x) [d](/x)',
      '<p><span>a</span> <span>b</span> <span>c</span> <span>d</span></p>',
    ],
    ['<command:x>', '<p><span>command:x</span></p>'],
    ['![chart](https://a.example/x.png)', '<p><span> chart</span></p>'],
    ['[1]: https://a.example', '<p>[1]: <a https://a.example>https://a.example</a></p>'],
    ['a[^1]\n\n[^1]: b', '<p>a[^1]</p><p>[^1]: b</p>'],
    ['10~20 or 30~40', '<p>10~20 or 30~40</p>'],
  ])('%j', (written, expected) => expect(drawn(written)).toBe(expected));

  test('nesting without end is shown as written', () => {
    const quotes = '>'.repeat(6000);
    expect(drawn(`${quotes} ${co('deep')}`)).toBe(`<p>${quotes} «deep»†</p>`);
  });
});

describe('blocks', () => {
  function cutBlocks(text, size = Infinity) {
    const cutter = new BlockCutter();
    for (let at = 0; at < text.length; at += size) cutter.push(text.slice(at, at + size));
    return [...cutter.blocks, cutter.tail];
  }

  const LONG = {
    paragraphs: 'Some words here.\n\n'.repeat(3000),
    'one line': 'A sentence. '.repeat(1200),
    'one word': '😀'.repeat(20_001).slice(0, -2).padStart(40_001, 'x'),
    list: '1. an item\n'.repeat(1200),
    fence: `\`\`\`js\n${'let a;\n\n'.repeat(1200)}\`\`\``,
    table: `|a|b|\n|-|-|\n${'|1|2|\n'.repeat(1200)}`,
  };

  test.each(Object.entries(LONG))('a long %s is cut small, with nothing lost', (_, text) => {
    const blocks = cutBlocks(text);
    expect(blocks.map((block) => block.text).join('')).toBe(text);
    for (const block of blocks) {
      expect(block.text.length).toBeLessThan(12_000);
      expect(block.text.isWellFormed()).toBe(true);
      expect(text.startsWith(block.text, block.start)).toBe(true);
    }
  });

  test.each(['list', 'fence', 'table'])('each part of a long %s is still one', (name) => {
    const types = cutBlocks(LONG[name]).flatMap(({ lead, text }) =>
      parseMarkdown(lead + text).children.map(({ type }) => type),
    );
    expect(new Set(types)).toEqual(new Set([name === 'fence' ? 'code' : name]));
  });

  test('a list that is numbered 1, 1, 1 goes on counting', () => {
    let next = 1;
    for (const block of cutBlocks(LONG.list)) {
      expect(block.listStart ?? 1).toBe(next);
      next += parseMarkdown(block.text).children[0].children.length;
    }
    expect(next).toBe(1201);
  });

  test('the blocks are the same however the text arrives', () => {
    const piece = fc.constantFrom(
      '```\n',
      '\n',
      '- a\n',
      '|a|\n|-|\n',
      'word '.repeat(130),
      '字'.repeat(3100),
      '  x\n',
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 30 }), fc.integer({ min: 1, max: 900 }), (pieces, size) => {
        const text = pieces.join('');
        expect(cutBlocks(text, size)).toEqual(cutBlocks(text));
      }),
      { seed: 7, numRuns: 100 },
    );
  });
});

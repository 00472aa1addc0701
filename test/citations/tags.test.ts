import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { printRefs } from '../../src/citations/refs';
import { parseTags, TagReader } from '../../src/citations/tags';
import { writeTags } from '../../src/citations/write-tags';

const SEEDED = { seed: 1, numRuns: 3000 };

function summary(written) {
  const { text, spans, problems } = parseTags(written);
  return [
    text,
    spans.map(({ start, end, refs }) => `${text.slice(start, end)}@${printRefs(refs)}`),
    problems.map(({ kind }) => kind),
  ];
}

test.each([
  ['a <co>b</co: 0:[1,2],1:[0]> c', 'a b c', ['b@0:[1,2],1:[0]'], []],
  ['<co>b</co: 0:[1, 2], 1:[0]>', 'b', ['b@0:[1,2],1:[0]'], []],
  ['<co>b</co:0:[0]>', 'b', ['b@0:[0]'], []],
  ['😀é <co>月😀</co: 0:[0]>', '😀é 月😀', ['月😀@0:[0]'], []],
  ['<co></co: 0:[0]>', '', ['@0:[0]'], []],
  ['if a <count then b', 'if a <count then b', [], []],
  ['<code>x</code> <co>y</co: 0:[0]>', '<code>x</code> y', ['y@0:[0]'], []],
  ['a <co>b', 'a b', [], ['unclosed']],
  ['<co>a</co: 0:[', 'a</co: 0:[', [], ['unclosed']],
  ['<co>a</co> b', 'a b', [], ['malformed']],
  ['<co>a</co: see above> b', 'a</co: see above> b', [], ['malformed']],
  ['a</co: 0:[0]> <co>b</co: 0:[1]>', 'a</co: 0:[0]> b', ['b@0:[1]'], ['unopened']],
  ['<co>a <co>b</co: 0:[0]> c</co: 0:[1]>', 'a b c', ['b@0:[0]', 'a b c@0:[1]'], []],
  ['`<co>a</co: 0:[0]>`', '`<co>a</co: 0:[0]>`', [], []],
  ['<co>`a`</co: 0:[0]>', '`a`', ['`a`@0:[0]'], []],
  ['it`s <co>a</co: 0:[0]>\n`', 'it`s a\n`', ['a@0:[0]'], []],
  ['```\n<co>a</co: 0:[0]>\n```\n<co>b</co: 0:[0]>', '```\n<co>a</co: 0:[0]>\n```\nb', ['b@0:[0]'], []],
  ['~~~js\r\n<co>a\r\n~~~\r\n<co>b</co: 0:[0]>', '~~~js\r\n<co>a\r\n~~~\r\nb', ['b@0:[0]'], []],
  ['- ```\n  <co>a\n  ```\n<co>b</co: 0:[0]>', '- ```\n  <co>a\n  ```\nb', ['b@0:[0]'], []],
  ['<co>```\nx\n```</co: 0:[0]>', '```\nx\n```', ['```\nx\n```@0:[0]'], []],
  ['x\n\n    <co>a</co: 0:[0]>\n<co>b</co: 0:[0]>', 'x\n\n    <co>a</co: 0:[0]>\nb', ['b@0:[0]'], []],
  ['# x\r\n\t<co>a', '# x\r\n\t<co>a', [], []],
  ['x\n\n>     <co>a', 'x\n\n>     <co>a', [], []],
  ['1. x\n\n       <co>a', '1. x\n\n       <co>a', [], []],
  ['x\n    <co>a</co: 0:[0]>', 'x\n    a', ['a@0:[0]'], []],
  ['1. x\n\n    <co>a</co: 0:[0]>', '1. x\n\n    a', ['a@0:[0]'], []],
  ['- x\n\n    - y\n\n        <co>a</co: 0:[0]>', '- x\n\n    - y\n\n        a', ['a@0:[0]'], []],
  ['<co>x\n\n    a</co: 0:[0]>', 'x\n\n    a', ['x\n\n    a@0:[0]'], []],
  ['    - `<co>` <co>a</co: 0:[0]>', '    - `<co>` a', ['a@0:[0]'], []],
  ['**x**\n\n    ```\n    <co>a\n    ```', '**x**\n\n    ```\n    <co>a\n    ```', [], []],
])('reads %j', (written, ...expected) => expect(summary(written)).toEqual(expected));

test.each([
  '    ',
  '\n\n\tReturns take ',
  'Terms:\n\n    - ',
  'Terms:\n\n    1. x\n       ',
  '### Terms\n    * ',
  '1. x\n\n        - ',
  '**1. Terms**\n\n    ',
  'a. x\n\n    ',
  '• x\n\n    ◦ ',
  '1、退货\n\n    ',
  '您好：\n\n    退货期限为',
])('keeps a citation in prose that is indented too far, after %j', (before) => {
  expect(summary(`${before}<co>a</co: 0:[0]>`)).toEqual([`${before}a`, ['a@0:[0]'], []]);
});

const fragments = [
  '<co>',
  '</co: 0:[1]>',
  '</co: 0:[1,2],3:[0]>',
  '</co>',
  '<co',
  '</co',
  '<',
  '>',
  ':',
  '0:[',
  ']',
  '<code>',
  '<count',
];
const soup = fc
  .array(
    fc.constantFrom(...fragments, '`', '``', '```', '~~~', '\n', ' ', '    ', '\t', '- ', '1. ', 'a', '😀', '月'),
    {
      maxLength: 30,
    },
  )
  .map((parts) => parts.join(''));

test('gives the same result however the text is cut, and never takes back what it has shown', () => {
  fc.assert(
    fc.property(soup, fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 }), (written, sizes) => {
      const reader = new TagReader();
      let shown = '';
      for (let at = 0, i = 0; at < written.length; i++)
        shown += reader.push(written.slice(at, (at += sizes[i % sizes.length])));
      shown += reader.end();
      const { text, spans, problems, code } = parseTags(written);
      expect([shown, reader.text, reader.spans, reader.problems, reader.code]).toEqual([
        text,
        text,
        spans,
        problems,
        code,
      ]);
    }),
    SEEDED,
  );
});

test('takes out nothing but tags', () => {
  fc.assert(
    fc.property(soup, (written) => {
      const { text, spans, problems } = parseTags(written);
      const removable = [...spans.flatMap(({ opener, closer }) => [opener, closer]), ...problems];
      removable.push(...[...written.matchAll(/<co>/g)].map(({ index }) => ({ start: index, end: index + 4 })));
      const isInTag = (at) => removable.some(({ start, end }) => start <= at && at < end);
      const prose = (string) => string.match(/[a😀月\n]|count|code/gu)?.join('') ?? '';
      expect(prose(text)).toBe(prose(written));
      const kept = written.split('').filter((_, at) => !isInTag(at));
      let next = 0;
      for (const unit of text.split('')) if (unit === kept[next]) next++;
      expect(next).toBe(kept.length);
    }),
    SEEDED,
  );
});

test('reads back what it writes, with no flash of a tag on the way', () => {
  const words = fc
    .array(fc.constantFrom('a', ' ', '😀', '月', '\n', '> b', '`x` '), { minLength: 1, maxLength: 4 })
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.array(fc.tuple(words, fc.option(fc.nat(20)))), (pieces) => {
      let text = '';
      const spans = pieces.flatMap(([piece, item]) => {
        text += piece;
        return item === null ? [] : { start: text.length - piece.length, end: text.length, refs: [{ group: 1, item }] };
      });
      const reader = new TagReader();
      for (const unit of writeTags(text, spans).split('')) expect(reader.push(unit)).not.toContain('<');
      reader.end();
      expect(reader).toMatchObject({ text, spans, problems: [] });
    }),
    { ...SEEDED, numRuns: 300 },
  );
});

test('agrees with CommonMark on which indented lines are code', () => {
  const line = fc.tuple(
    fc.constantFrom('', '\n'),
    fc.constantFrom('', '', '  ', '    ', '      ', '        ', '\t'),
    fc.constantFrom('', '', '- ', '1. ', '# '),
  );
  const codeIn = (node) => (node.type === 'code' ? node.value : (node.children?.map(codeIn).join() ?? ''));
  fc.assert(
    fc.property(fc.array(line, { maxLength: 6 }), (lines) => {
      const written = lines.map((parts, i) => `${parts.join('')}x${i}`).join('\n');
      const code = parseTags(written).code.map(({ start, end }) => written.slice(start, end));
      expect(code.join().match(/x\d/g)).toEqual(codeIn(fromMarkdown(written)).match(/x\d/g));
    }),
    { ...SEEDED, numRuns: 3000 },
  );
});

test('splits overlapping spans at their boundaries, and keeps code whole', () => {
  const span = (start, end, item) => ({ start, end, refs: [{ group: 0, item }] });
  expect(writeTags('abcd', [span(0, 3, 0), span(1, 4, 1)])).toBe(
    '<co>a</co: 0:[0]><co>bc</co: 0:[0,1]><co>d</co: 0:[1]>',
  );
  expect(writeTags('run `npm ci` now', [span(5, 8, 0)])).toBe('run <co>`npm ci`</co: 0:[0]> now');
  const tagged = writeTags('run\n\n    npm ci', [span(9, 12, 0)]);
  expect(summary(tagged)).toEqual(['run\n\n    npm ci', ['    npm ci@0:[0]'], []]);
});

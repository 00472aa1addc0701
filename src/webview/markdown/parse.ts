import type { Nodes, Root } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { cjkFriendlyExtension } from 'micromark-extension-cjk-friendly';
import { gfm } from 'micromark-extension-gfm';

// Each of these would hide some of the text, or tie one block to another. Switched off, they are read as plain text.
const SHOWN_AS_TEXT = [
  'htmlFlow',
  'htmlText',
  'definition',
  'gfmFootnoteDefinition',
  'gfmFootnoteCall',
  'gfmPotentialFootnoteCall',
];

const options = {
  // A single tilde is how many write a range, as in 10~20.
  extensions: [gfm({ singleTilde: false }), cjkFriendlyExtension(), { disable: { null: SHOWN_AS_TEXT } }],
  // The transforms make nodes that have no position, which citations need.
  mdastExtensions: gfmFromMarkdown().map((extension) => ({ ...extension, transforms: [] })),
};

/** Deeper than any real text nests, and well short of the end of the stack. Past it, the text is shown as written. */
const MAX_DEPTH = 40;

export function parseMarkdown(text: string): Root {
  const tree = fromMarkdown(text, options);
  if (!nestsDeeper(tree, MAX_DEPTH)) return tree;
  return {
    type: 'root',
    children: [{ type: 'paragraph', children: [{ type: 'text', value: text, position: tree.position }] }],
  };
}

function nestsDeeper(node: Nodes, depth: number): boolean {
  return 'children' in node && (depth === 0 || node.children.some((child) => nestsDeeper(child, depth - 1)));
}

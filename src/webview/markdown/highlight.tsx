import type { RootContent } from 'hast';
import { common, createLowlight } from 'lowlight';
import type { ComponentChild } from 'preact';

const lowlight = createLowlight(common);

/** Code in a language that is not known stays as it is. */
export function highlight(code: string, language: string): ComponentChild {
  return lowlight.registered(language) ? lowlight.highlight(language, code).children.map(draw) : code;
}

function draw(node: RootContent): ComponentChild {
  if (node.type === 'text') return node.value;
  if (node.type !== 'element') return null;
  return <span class={(node.properties.className as string[]).join(' ')}>{node.children.map(draw)}</span>;
}

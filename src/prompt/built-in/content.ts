import type { Message } from '../../chat/types';
import { valueAt } from '../../json/path';
import { printJson } from '../../json/print';
import { asString } from '../../json/value';
import { Unwritable } from './writer';

const TEXT_PARTS = ['text', 'thinking', 'reference'];

/** An image's tokens depend on its size and on the model's vision settings, so leaving it out would be a wrong prompt. */
export function requireText({ content = null, index }: Message): void {
  if (content === null || typeof content === 'string') return;
  for (const part of Array.isArray(content) ? content : [content]) {
    const type = valueAt(part, ['type']) ?? null;
    if (typeof part === 'string' || TEXT_PARTS.includes(asString(type) ?? '')) continue;
    const what = type === null ? 'content that is not text' : `a part of type ${printJson(type)}`;
    throw new Unwritable(
      `Message ${index + 1} has ${what}. The built-in templates write text only; name the model's own template.`,
      'unsupported',
    );
  }
}

import { dataUrl, mediaPart } from '../../chat/media';
import { isEqual } from '../../json/compare';
import { parseValue } from '../../json/parse';
import { valueAt } from '../../json/path';
import { printAsText } from '../../json/print';
import { asArray, asString, isObject, toJson, type Json } from '../../json/value';

/** What the models' APIs take. Anything else is only named. */
const SENDABLE = /^(?:image\/(?:png|jpeg|gif|webp)|application\/pdf)$/;

/** What the model gets for a server's reply to a call. It throws for a tool that failed. */
export function resultOf(reply: Json): Json {
  const structured = valueAt(reply, ['structuredContent']) ?? undefined;
  const content = asArray(valueAt(reply, ['content'])) ?? [];
  // This is how a server's SDK reports an exception in a tool.
  if (valueAt(reply, ['isError']) === true)
    throw new Error(content.map(textOf).join('\n') || printAsText(structured ?? 'The tool failed.'));

  const parts = content.map((part) => mediaOf(part) ?? textOf(part));
  if (structured !== undefined) {
    // Most servers repeat the data as text. Other text is meant for the model, which then gets both.
    if (parts.every((part) => typeof part === 'string' && repeats(part, structured))) return structured;
    if (!parts.some((part) => typeof part === 'string' && isEqual(parseValue(part) ?? null, structured)))
      parts.push(printAsText(structured));
  }
  if (parts.every((part) => typeof part === 'string')) return parts.join('\n');
  return parts.map((part) => (typeof part === 'string' ? toJson({ type: 'text', text: part }) : part));
}

/** Whether the text is the data, or one of its values, as when an SDK wraps a list as `{"result": […]}`. */
function repeats(text: string, data: Json): boolean {
  const parsed = parseValue(text);
  const values = [data, ...(isObject(data) ? data.values() : [])];
  return [...values, ...values.flat()].some(
    (value) => value === text || (parsed !== undefined && isEqual(value, parsed)),
  );
}

function mediaOf(part: Json): Json | undefined {
  const holder = valueAt(part, ['resource']) ?? part;
  const field = (key: string): string | undefined => asString(valueAt(holder, [key]));
  const url = SENDABLE.test(field('mimeType') ?? '') && dataUrl(field('mimeType'), field('data') ?? field('blob'));
  return url ? mediaPart(url, field('uri')?.split('/').at(-1)) : undefined;
}

/** What is not text is named, so that the model knows it was there. */
function textOf(part: Json): string {
  const at = (...path: string[]): string | undefined => asString(valueAt(part, path));
  const about = [at('title'), at('name'), at('uri') ?? at('resource', 'uri') ?? at('mimeType'), at('description')];
  return at('text') ?? at('resource', 'text') ?? `[${at('type')}: ${about.filter(Boolean).join(', ')}]`;
}

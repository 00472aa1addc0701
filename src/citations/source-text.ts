import { memoize } from '../common/memo';
import { parseValue } from '../json/parse';
import { printAsText } from '../json/print';
import { asObject, asString, isObject, type Json } from '../json/value';
import { parseOrigin, type Origin } from './origin';
import type { Source } from './sources';

/** A source as people read it. */
export interface SourceText {
  /** Its own title, if it has one. */
  title: string | undefined;
  /** Prose as it is, and data as `key: value` lines. The title and the origin are not repeated in it. */
  text: string;
  origin: Origin | undefined;
}

const TITLE_KEYS = ['title', 'heading'];
export const PROSE_KEYS = ['text', 'body', 'content', 'snippet'];

export const sourceText = memoize(({ value }: Pick<Source, 'value'>): SourceText => {
  const fields = new Map(asObject(value));
  const origin = parseOrigin(asString(fields.get('origin')));
  if (origin) fields.delete('origin');
  const titleKey = fields.size > 1 ? TITLE_KEYS.find((key) => asString(fields.get(key))) : undefined;
  const title = titleKey && asString(fields.get(titleKey));
  if (titleKey) fields.delete(titleKey);
  const prose = fields.size === 1 ? PROSE_KEYS.map((key) => asString(fields.get(key))).find(Boolean) : undefined;
  return { title, origin, text: prose ?? linesOf(isObject(value) ? fields : value).join('\n') };
});

/** Its own title, or else its id, its file, or its tool's name. `undefined` for a document that has none of these. */
export function sourceTitle(source: Source): string | undefined {
  const { title, origin } = sourceText(source);
  return title ?? source.id ?? origin?.file ?? source.call?.name;
}

/** A value as `key: value` lines, with what is nested indented. */
export function linesOf(written: Json): string[] {
  const value = typeof written === 'string' && /^\s*[[{]/.test(written) ? (parseValue(written) ?? written) : written;
  const members = isObject(value)
    ? [...value].map(([key, member]) => [`${key}:`, member] as const)
    : Array.isArray(value) && value.map((member) => ['-', member] as const);
  if (!members || members.length === 0) return [printAsText(value)];
  return members.flatMap(([label, member]) => {
    const lines = linesOf(member);
    const isNested = lines.length > 1 || isObject(member);
    return isNested ? [label, ...lines.map((line) => `  ${line}`)] : `${label} ${lines[0]}`;
  });
}

import { memoize } from '../common/memo';
import { parseValue, type Range } from '../json/parse';
import { valueAt, type Path } from '../json/path';
import { printAsText } from '../json/print';
import { asNumber, asObject, asString, isObject, type Json } from '../json/value';
import { parseOrigin, type Origin } from './origin';
import type { Source } from './sources';

/** A source as people read it. */
export interface SourceText {
  /** Its own title, if it has one. */
  title: string | undefined;
  /** Prose as it is, and data as `key: value` lines. The title and the origin are not repeated in it. */
  text: string;
  origin: Origin | undefined;
  /** Its `url`, if that is a page on the web. Any other kind of address could run a program or a command. */
  webPage?: URL;
  /** Where each string, number or other plain value of the source stands in `text`, in order. */
  values: PlacedValue[];
}

export interface PlacedValue extends Range {
  /** From the source's value. It may lead on into a string that holds JSON. */
  path: Path;
}

const TITLE_KEYS = ['title', 'heading'];
export const PROSE_KEYS = ['text', 'body', 'content', 'snippet'];

export const sourceText = memoize((source: Pick<Source, 'value'>): SourceText => {
  const { value } = source;
  const url = URL.parse(asString(valueAt(value, ['url'])) ?? '');
  const webPage = url && /^https?:$/.test(url.protocol) ? url : undefined;
  if ('reportedBy' in source) return reportedText(value, webPage);
  const fields = new Map(asObject(value));
  const origin = parseOrigin(asString(fields.get('origin')));
  if (origin) fields.delete('origin');
  const titleKey = fields.size > 1 ? TITLE_KEYS.find((key) => asString(fields.get(key))) : undefined;
  const title = titleKey && asString(fields.get(titleKey));
  if (titleKey) fields.delete(titleKey);
  const proseKey = fields.size === 1 ? PROSE_KEYS.find((key) => asString(fields.get(key))) : undefined;
  const lines = proseKey
    ? [plainLine(fields.get(proseKey)!, [proseKey])]
    : layOut(isObject(value) ? fields : value, []);
  let end = -1;
  const values = lines.flatMap(({ text, value }) => {
    end += 1 + text.length;
    return value ? { start: end - value.length, end, path: value.path } : [];
  });
  return { title, origin, webPage, text: lines.map(({ text }) => text).join('\n'), values };
});

/** Only the quoted passage is its text, so that a figure in its address or its page number supports no claim. */
function reportedText(value: Json, webPage: URL | undefined): SourceText {
  const [text = '', title, url] = ['text', 'title', 'url'].map((key) => asString(valueAt(value, [key])));
  const page = asNumber(valueAt(value, ['page']));
  const name = [title ?? url, page === undefined ? undefined : `p. ${page}`].filter(Boolean).join(', ');
  const values = text ? [{ start: 0, end: text.length, path: ['text'] }] : [];
  return { title: name || undefined, origin: undefined, webPage, text, values };
}

/** Its own title, or else its id, its file, or its tool's name. `undefined` for a document that has none of these. */
export function sourceTitle(source: Source): string | undefined {
  const { title, origin } = sourceText(source);
  return title ?? source.id ?? origin?.file ?? source.call?.name;
}

/** A value as `key: value` lines, with what is nested indented. */
export function linesOf(value: Json): string[] {
  return layOut(value, []).map(({ text }) => text);
}

interface Line {
  text: string;
  /** The value that the line ends with, unless it only holds a key. */
  value?: { length: number; path: Path };
}

function layOut(written: Json, path: Path): Line[] {
  const value = typeof written === 'string' && /^\s*[[{]/.test(written) ? (parseValue(written) ?? written) : written;
  const members = isObject(value) || Array.isArray(value) ? [...value.entries()] : [];
  if (members.length === 0) return [plainLine(value, path)];
  return members.flatMap(([step, member]): Line | Line[] => {
    const label = typeof step === 'number' ? '-' : `${step}:`;
    const lines = layOut(member, [...path, step]);
    if (lines.length === 1 && !isObject(member)) return { ...lines[0], text: `${label} ${lines[0]!.text}` };
    return [{ text: label }, ...lines.map((line) => ({ ...line, text: `  ${line.text}` }))];
  });
}

function plainLine(value: Json, path: Path): Line {
  const text = printAsText(value);
  return { text, value: { length: text.length, path } };
}

import type { Chat, Message } from '../chat/types';
import { namesOf, sourceGroups, type Source } from '../citations/sources';
import { parseValue } from '../json/parse';
import { printSpaced } from '../json/print';
import { isObject } from '../json/value';
import { defuse } from './inline';
import { labelsOf, type Labels } from './labels';
import { joinPieces } from './pieces';
import type { Piece } from './types';

/** Mistral's `reference` chunks name a key and not its result, so keys are counted across the whole conversation. */
export class SourceKeys {
  private readonly sources: Source[] = [];

  get count(): number {
    return this.sources.length;
  }

  /** The items as a JSON object, under the next free keys. */
  write(items: readonly Source[]): Piece[] {
    const members = items.map((source) => [
      { text: `"${this.sources.push(source) - 1}": ` },
      { text: defuse(printSpaced(source.value), '\\u003c'), path: source.path },
    ]);
    return [{ text: '{' }, ...joinPieces(members, ', '), { text: '}' }];
  }

  labels(chat: Chat, asksForTags: boolean): Labels {
    const all = sourceGroups(chat).flat();
    // These models also cite a plain list by position, or an item by a name of the user's. If several items fit, the
    // latest is meant.
    const ids = new Map([
      ...all.flatMap((source) => namesOf(source).map((name) => [name, source] as const)),
      ...(this.count > 0 ? [] : all).map((source) => [String(source.item), source] as const),
      ...this.sources.map((source, key) => [String(key), source] as const),
    ]);
    const labels = labelsOf(chat, ids);
    return { ...labels, ofTag: (ref) => [(asksForTags && ref.group === 0 && this.sources[ref.item]) || ref] };
  }
}

/** Whether the user's tool already gives its items in the keyed form. */
export function isKeyed({ content }: Message, items: readonly Source[]): boolean {
  const value = typeof content === 'string' ? parseValue(content) : content;
  return isObject(value) && value.has('0') && value.size === items.length;
}

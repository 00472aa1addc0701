import type { Node } from 'jsonc-parser';
import { nodeAt } from '../json/locate';
import type { JsonDocument } from '../json/parse';
import type { Path } from '../json/path';
import { asArray, isObject, type JsonObject } from '../json/value';
import { chatBefore, withKeys, type ChatFile } from './read';
import type { Chat } from './types';

/** One of a file's `variants`. */
export interface Variant {
  path: Path;
  /** As written, with its `name`. */
  keys: JsonObject;
}

const NOT_REPLACED = ['name', 'cases', 'variants', 'rules'];
const MESSAGE_KEYS = ['messages', 'conversation'];

export function variantsOf({ root }: Chat): Variant[] {
  return (
    asArray(root.get('variants'))?.flatMap((keys, i) => (isObject(keys) ? { keys, path: ['variants', i] } : [])) ?? []
  );
}

export function hasOwnMessages({ keys }: Variant): boolean {
  return MESSAGE_KEYS.some((key) => keys.has(key));
}

/** What a file without cases tests: its messages up to the user's last. */
export function upToLastQuestion(chat: Chat): Chat {
  const question = chat.messages.findLast(({ role }) => role === 'user');
  return chatBefore(chat, (question?.index ?? Infinity) + 1);
}

/**
 * The file as if the variant's keys were written at its top level. Each path still leads to the text that holds its
 * value, so whatever reads or edits a chat works on a variant too.
 */
export function variantFile(
  whole: ChatFile,
  variant: Variant,
  override: (chat: Chat, keys: JsonObject) => Chat = withKeys,
): ChatFile {
  const keys = new Map([...variant.keys].filter(([key]) => !NOT_REPLACED.includes(key)));
  const root = new Map(whole.chat.root);
  root.delete('variants');
  const chat = override({ ...whole.chat, root }, keys);
  return { chat, json: new VariantDocument(whole, variant, chat.root) };
}

/** The file that a variant's was made from, or else the file itself. */
export function wholeFileOf(file: ChatFile): ChatFile {
  return file.json instanceof VariantDocument ? file.json.whole : file;
}

/** Where a value of a variant's file is written in the whole one. */
export function pathInWhole({ keys, path: variantPath }: Variant, [key, ...rest]: Path): Path {
  if (key === undefined) return variantPath;
  const spellings = MESSAGE_KEYS.includes(String(key)) ? MESSAGE_KEYS : [String(key)];
  const own = spellings.find((one) => keys.has(one) && !NOT_REPLACED.includes(one));
  return own === undefined ? [key, ...rest] : [...variantPath, own, ...rest];
}

class VariantDocument implements JsonDocument {
  readonly text: string;
  readonly problems = [];
  readonly mayRepeatKeys = false;
  private positions: Node | undefined;

  constructor(
    readonly whole: ChatFile,
    private readonly variant: Variant,
    readonly value: JsonObject,
  ) {
    this.text = whole.json.text;
  }

  get tree(): Node {
    const { whole, variant } = this;
    const propertyOf = (key: string): Node | never[] => {
      const property = nodeAt(whole.json, pathInWhole(variant, [key]))?.parent;
      const [name, member] = property?.children ?? [];
      return property ? { ...property, children: [{ ...name!, value: key }, member!] } : [];
    };
    return (this.positions ??= {
      ...nodeAt(whole.json, variant.path)!,
      children: [...this.value.keys()].flatMap(propertyOf).sort((a, b) => a.offset - b.offset),
    });
  }
}

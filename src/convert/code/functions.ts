import { parseValue } from '../../json/parse';
import { printJson, printSpaced } from '../../json/print';
import { wordsOf, type Call } from './expression';
import { cleanDoc, dedent } from './strings';
import type { Budget, Value } from './value';

const MESSAGE_CLASS = /^(System|User|Human|Assistant|AI|Tool|Chat)Message$/;

const TEXT_FUNCTIONS = new Map<string, (text: string) => Value | undefined>([
  ['strip', (text) => text.trim()],
  ['trim', (text) => text.trim()],
  ['lstrip', (text) => text.trimStart()],
  ['trimStart', (text) => text.trimStart()],
  ['rstrip', (text) => text.trimEnd()],
  ['trimEnd', (text) => text.trimEnd()],
  ['dedent', dedent],
  ['cleandoc', cleanDoc],
  ['loads', parseValue],
  ['parse', parseValue],
]);

/** What a well-known function gives, if it changes nothing and all that it needs is known. */
export function resultOf({ name, receiver, args, keywords }: Call, budget: Budget): Value | undefined {
  const [first = null] = args;
  // The subject of `text.strip()` and of `textwrap.dedent(text)` alike.
  const operands = typeof receiver === 'string' || Array.isArray(receiver) ? [receiver, ...args] : args;
  const [subject, other] = operands;
  if (TEXT_FUNCTIONS.has(name) && typeof subject === 'string' && operands.length === 1) {
    budget.spend(subject.length);
    return TEXT_FUNCTIONS.get(name)!(subject);
  }
  if (/^(?:list|copy|slice)$/.test(name) && Array.isArray(subject) && operands.length === 1) {
    budget.spend(subject.length);
    return [...subject];
  }
  if (name === 'join') return Array.isArray(subject) ? joined(subject, other, budget) : joined(other, subject, budget);
  if (name === 'format' && typeof receiver === 'string') return formatted(receiver, args, keywords, budget);
  if (name === 'dict' && args.length === 0) return keywords;
  const role = MESSAGE_CLASS.exec(name)?.[1]!.toLowerCase();
  if (role) return new Map([['role', role], ...(args.length > 0 ? [['content', first] as const] : []), ...keywords]);
  const known = /^(?:dumps|stringify)$/.test(name) ? budget.known(first) : undefined;
  return known === undefined ? undefined : name === 'dumps' ? printSpaced(known) : printJson(known);
}

function joined(list: Value | undefined, separator: Value | undefined, budget: Budget): string | undefined {
  if (!Array.isArray(list) || typeof separator !== 'string') return undefined;
  const words = list.map(wordsOf);
  for (const word of words) budget.spend(separator.length + (word?.length ?? 0));
  return words.includes(undefined) ? undefined : words.join(separator);
}

function formatted(text: string, args: Value[], keywords: Call['keywords'], budget: Budget): string | undefined {
  let [next, isKnown] = [0, true];
  const filled = text.replace(/\{\{|\}\}|\{([^{}]*)\}/g, (token, name: string | undefined) => {
    if (name === undefined) return token[0]!;
    const words = wordsOf(/^\d*$/.test(name) ? args[name === '' ? next++ : Number(name)] : keywords.get(name));
    budget.spend(words?.length ?? 0);
    isKnown &&= words !== undefined;
    return words ?? token;
  });
  return isKnown ? filled : undefined;
}

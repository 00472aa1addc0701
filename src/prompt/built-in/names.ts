import { MISTRAL_FAMILY } from '../../profiles/models';

export const BUILT_IN_NAMES = [
  'mistral-v3',
  'mistral-v3-tekken',
  'mistral-v7',
  'mistral-v7-tekken',
  'mistral-v11',
  'mistral-v13',
  'mistral-v15',
  'command-a',
] as const;

export type BuiltInName = (typeof BUILT_IN_NAMES)[number];

/** In Command A's format, the call that the documents are the result of. */
export const DOCUMENT_TOOL = 'direct-injected-document';

export function isBuiltInName(text: string): text is BuiltInName {
  return (BUILT_IN_NAMES as readonly string[]).includes(text);
}

/** The first that matches wins. `undefined` is for a format that has no built-in template. */
const MISTRAL_RELEASES: [RegExp, BuiltInName | undefined][] = [
  [/hermes|dolphin|zephyr|nemotron|2312|2402|8x7b|7b-instruct-v0\.[12]/, undefined],
  [/nemo|2410|pixtral-12b/, 'mistral-v3-tekken'],
  [/2405|2407|2409|8x22b|codestral-22b|mistral-7b/, 'mistral-v3'],
  [/2411|pixtral-large/, 'mistral-v7'],
  [/250[1-5]|small-?3[.-][01]\b/, 'mistral-v7-tekken'],
  [/2506|small-?3[.-]2\b/, 'mistral-v11'],
  [/260\d|mistral-(?:small-?4|medium-?3[.-]5|(?:small|medium)-latest)/, 'mistral-v15'],
  [/./, 'mistral-v13'],
];

/** The built-in template that a model's name suggests. */
export function guessBuiltIn(model: string | undefined): BuiltInName | undefined {
  const text = model?.toLowerCase().replace(/[_ :]/g, '-') ?? '';
  if (/command-(?:a|r7b)\b/.test(text)) return /reasoning|plus|\+/.test(text) ? undefined : 'command-a';
  return MISTRAL_FAMILY.test(text) ? MISTRAL_RELEASES.find(([release]) => release.test(text))![1] : undefined;
}

export function mistralVersion(builtIn: BuiltInName | undefined): number | undefined {
  return builtIn?.startsWith('mistral-v') ? parseInt(builtIn.slice('mistral-v'.length)) : undefined;
}

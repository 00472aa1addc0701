import type { Setting } from './settings';

/** How sure a refusal is: `high` is documented or widely reported, `low` is old or partly contradicted. */
export type Certainty = 'high' | 'medium' | 'low';

/** What a provider refuses, or quietly drops, in tools and histories. An absent key means no known limit. */
export interface Limits {
  /** The provider's name in a sentence. */
  vendor: string;
  toolName?: NameLimit;
  /** For the keys of the top-level `properties`. */
  propertyName?: NameLimit;
  maxTools?: { count: number; certainty: Certainty };
  maxDescription?: { length: number; certainty: Certainty };
  /** The only keys that it takes beside `function`, and inside it. */
  toolKeys?: { tool: readonly string[]; function: readonly string[] };
  needsParameters?: true;
  needsObjectRoot?: true;
  needsRootProperties?: Certainty;
  refusedAtRoot?: readonly string[];
  arraysNeedItems?: Certainty;
  propertiesNeedType?: Certainty;
  /** It refuses `items` as a list, which only draft 7 allows. */
  needsDraft2020?: true;
  refusedKeywords?: { keywords: readonly string[]; certainty: Certainty };
  /** It turns schemas into a grammar, and this is what that does not hold a call to. */
  grammar?: { maxRepeat: number; formats: readonly string[]; unenforced: readonly string[] };
  /** The only keywords that reach the model. */
  keptKeywords?: { root: readonly string[]; property: readonly string[] };
  /** Applies to a tool with `strict: true`, or to all under `strict_tools: true`. */
  strict?: StrictLimits;
  /** A strict `response_format` must also keep to the rules for any tool's parameters. */
  formatAsTool?: true;
  refusesEmptyEnumText?: true;
  /** The least and the most of each setting that is a number. */
  ranges?: Ranges;
  maxStops?: number;
  /** It takes the format `json_object` only if a message says "JSON". */
  jsonNeedsWord?: true;
  /** It has `json_object`, and no format with a schema. */
  noSchemaFormat?: true;
  /** At a temperature of 0, it takes no `top_p` but 1. */
  greedyNeedsWholeTopP?: true;
  maxCacheMarks?: number;
  /** `mustMatch`: it compares an image's stated type with its bytes. */
  imageTypes?: { allowed: readonly string[]; mustMatch?: true };
  /** Matches the models that take no image or file. */
  textOnly?: RegExp;
  /** Matches the models that take no system message. */
  noSystemRole?: RegExp;
  /** Its newer models want the signature of each step's first call back. */
  signsCalls?: true;
  /** On the Responses API too, nothing but calls may stand between a call and its result. */
  resultsFollowCalls?: true;
  /** It has Claude's rules for thinking and sampling. */
  claudeSettings?: true;
  /** It checks a history as mistral-common's validator does. */
  mistralHistory?: true;
  /** It holds a Mistral model to a tool's schema only if the tool is `strict`. */
  mistralNeedsStrict?: true;
  /** It refuses what Cohere's v2 API does in documents and options. */
  cohereRequest?: true;
}

type Ranges = Partial<Record<Setting, readonly [number, number]>>;

export interface NameLimit {
  /** Matches each character that is not allowed. */
  illegal: RegExp;
  maxLength?: number;
  /** What is allowed, in words. */
  wording: string;
  certainty: Certainty;
}

export interface StrictLimits {
  closedObjects?: true;
  allRequired?: true;
  oneRequired?: true;
  bareRefs?: true;
  noRecursion?: true;
  scalarEnums?: true;
  /** It refuses `true`, `{}` and any other schema that allows every value. */
  typedSchemas?: true;
  /** `anyOf` may not stand beside `type` or `properties`, and an `allOf` of several may not hold another combinator. */
  plainCombinators?: true;
  refused: Partial<Record<Certainty, readonly string[]>>;
  /** `minItems` is allowed up to this. */
  maxMinItems?: number;
  formats: { allowed: readonly string[]; certainty: Certainty };
  /** Its group captures what a `pattern` may not hold; its other branches step over escapes and classes. */
  patterns?: { refused: RegExp; wording: string; certainty: Certainty };
  perTool?: { properties: number; depth: number; enumValues: number; characters: number; longEnum: [number, number] };
  perRequest?: { certainty: Certainty; tools?: number; optional?: number; unions?: number; properties?: number };
}

const words = (text: string): string[] => text.split(/\s+/);

export const PLAIN_NAME: NameLimit = {
  illegal: /[^\w-]/gu,
  maxLength: 64,
  wording: 'ASCII letters, digits, "_" and "-"',
  certainty: 'high',
};

/** OpenAI's, which most hosted services have copied. */
export const USUAL_RANGES: Ranges = {
  temperature: [0, 2],
  top_p: [0, 1],
  frequency_penalty: [-2, 2],
  presence_penalty: [-2, 2],
  top_logprobs: [0, 20],
};

const IMAGE_TYPES = words('image/png image/jpeg image/gif image/webp');
const OPENAI_FORMATS = words('date-time time date duration email hostname ipv4 ipv6 uuid');
const DATES_AND_UUID = words('date-time date time uuid');

const openai: Limits = {
  vendor: 'OpenAI',
  toolName: PLAIN_NAME,
  maxTools: { count: 128, certainty: 'high' },
  maxDescription: { length: 1024, certainty: 'low' },
  needsObjectRoot: true,
  needsRootProperties: 'medium',
  refusedAtRoot: words('oneOf anyOf allOf enum not'),
  arraysNeedItems: 'high',
  formatAsTool: true,
  ranges: { ...USUAL_RANGES, max_tokens: [1, Infinity], n: [1, 128] },
  maxStops: 4,
  jsonNeedsWord: true,
  imageTypes: { allowed: IMAGE_TYPES },
  noSystemRole: /^o1-(?:mini|preview)/,
  strict: {
    typedSchemas: true,
    closedObjects: true,
    allRequired: true,
    bareRefs: true,
    refused: {
      high: words('allOf not if then else dependentRequired dependentSchemas'),
      medium: words(`oneOf uniqueItems contains minContains maxContains prefixItems patternProperties propertyNames
        minProperties maxProperties unevaluatedItems unevaluatedProperties dependencies contentEncoding
        contentMediaType contentSchema $anchor $dynamicAnchor $dynamicRef`),
    },
    formats: { allowed: OPENAI_FORMATS, certainty: 'medium' },
    perTool: { properties: 5000, depth: 10, enumValues: 1000, characters: 120_000, longEnum: [250, 15_000] },
  },
};

const mistral: Limits = {
  vendor: 'Mistral',
  toolName: PLAIN_NAME,
  maxTools: { count: 128, certainty: 'medium' },
  toolKeys: { tool: words('type function'), function: words('name description parameters strict') },
  needsParameters: true,
  mistralHistory: true,
  greedyNeedsWholeTopP: true,
  ranges: { ...USUAL_RANGES, temperature: [0, 1.5] },
};

const cohere: Limits = {
  vendor: 'Cohere',
  toolName: {
    illegal: /\W|^(?=\d)/gu,
    wording: 'ASCII letters, digits and "_", with no digit first',
    certainty: 'high',
  },
  toolKeys: { tool: words('type function'), function: words('name description parameters') },
  needsObjectRoot: true,
  propertiesNeedType: 'medium',
  cohereRequest: true,
  ranges: { frequency_penalty: [0, 1], presence_penalty: [0, 1], top_k: [0, 500] },
  maxStops: 5,
  strict: {
    oneRequired: true,
    // Cohere lists these as unsupported, and does not say whether it refuses or ignores them.
    refused: { medium: words('allOf oneOf not minimum maximum minItems maxItems minLength maxLength uniqueItems') },
    formats: { allowed: DATES_AND_UUID, certainty: 'medium' },
    patterns: {
      refused: /\\.|\[(?:\\.|[^\]\\])*\]|([$^]|\(\?[=!])/g,
      wording: '^, $ or a lookahead',
      certainty: 'medium',
    },
    perRequest: { certainty: 'high', properties: 200 },
  },
};

const anthropic: Limits = {
  vendor: 'Anthropic',
  toolName: { ...PLAIN_NAME, maxLength: 128 },
  propertyName: { ...PLAIN_NAME, illegal: /[^\w.-]/gu, wording: 'ASCII letters, digits, "_", "." and "-"' },
  needsObjectRoot: true,
  refusedAtRoot: words('oneOf allOf anyOf'),
  needsDraft2020: true,
  ranges: { temperature: [0, 1], top_p: [0, 1] },
  maxCacheMarks: 4,
  imageTypes: { allowed: IMAGE_TYPES, mustMatch: true },
  claudeSettings: true,
  strict: {
    typedSchemas: true,
    closedObjects: true,
    noRecursion: true,
    scalarEnums: true,
    plainCombinators: true,
    refused: {
      high: words(`oneOf not minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength maxItems
        uniqueItems contains minContains maxContains`),
      // Anthropic's guide does not list these as supported, and its SDKs take them out of a strict schema.
      medium:
        words(`prefixItems additionalItems patternProperties propertyNames minProperties maxProperties if then else
        dependencies dependentRequired dependentSchemas unevaluatedItems unevaluatedProperties`),
    },
    maxMinItems: 1,
    formats: { allowed: [...OPENAI_FORMATS, 'uri'], certainty: 'high' },
    patterns: {
      refused: /(\\[1-9bBk]|\(\?<?[=!])|\\.|\[(?:\\.|[^\]\\])*\]/g,
      wording: 'a lookaround, a backreference or \\b',
      certainty: 'high',
    },
    perRequest: { certainty: 'medium', tools: 20, optional: 24, unions: 16 },
  },
};

// These are sure only of Gemini's own API, and likely of its OpenAI-compatible one.
const gemini: Limits = {
  vendor: 'Gemini',
  toolName: {
    illegal: /[^\w.:-]|^(?=[\d.:-])/gu,
    maxLength: 128,
    wording: 'ASCII letters, digits, "_", ".", ":" and "-", with a letter or "_" first',
    certainty: 'medium',
  },
  maxTools: { count: 512, certainty: 'medium' },
  arraysNeedItems: 'low',
  refusesEmptyEnumText: true,
  ranges: { ...USUAL_RANGES, max_tokens: [1, Infinity] },
  maxStops: 5,
  signsCalls: true,
  refusedKeywords: { keywords: words('$schema additionalProperties const propertyNames'), certainty: 'low' },
};

const llamacpp: Limits = {
  vendor: 'llama.cpp',
  grammar: { maxRepeat: 2000, formats: DATES_AND_UUID, unenforced: words('not if uniqueItems') },
};

const ollama: Limits = {
  vendor: 'Ollama',
  keptKeywords: {
    root: words('type properties required items $defs'),
    property: words('type description enum items anyOf properties required'),
  },
};

/** A profile with no entry here has no known limits of its own. */
export const LIMITS = {
  openai,
  mistral,
  cohere,
  anthropic,
  gemini,
  llamacpp,
  ollama,
  lmstudio: { vendor: 'LM Studio', needsObjectRoot: true },
  openrouter: { vendor: 'OpenRouter', ranges: USUAL_RANGES },
  deepseek: {
    vendor: 'DeepSeek',
    ranges: USUAL_RANGES,
    maxStops: 16,
    noSchemaFormat: true,
    jsonNeedsWord: true,
    textOnly: /^deepseek-(?!.*(?:vision|vl))/,
    resultsFollowCalls: true,
  },
  vllm: { vendor: 'vLLM', mistralNeedsStrict: true },
} satisfies Record<string, Limits>;

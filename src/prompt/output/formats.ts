/** How a model writes calls and thoughts. `hermes` is `<tool_call>` with `<think>`; `unknown` tries all three. */
export type OutputFormat = 'cohere' | 'mistral' | 'hermes' | 'unknown';

/** What the text after a marker is. Nothing counts after `end`. */
export type Section = 'content' | 'plan' | 'reasoning' | 'calls' | 'end';

const MARKERS: Record<Exclude<OutputFormat, 'unknown'>, [string, Section][]> = {
  cohere: [
    ['<|START_ACTION|>', 'calls'],
    ['<|END_ACTION|>', 'content'],
    ['<|START_THINKING|>', 'plan'],
    ['<|END_THINKING|>', 'content'],
    ['<|START_RESPONSE|>', 'content'],
    ['<|END_RESPONSE|>', 'content'],
    ['<|START_TEXT|>', 'content'],
    ['<|END_TEXT|>', 'content'],
    ['<|END_OF_TURN_TOKEN|>', 'end'],
  ],
  mistral: [
    ['[TOOL_CALLS]', 'calls'],
    ['[THINK]', 'reasoning'],
    ['[/THINK]', 'content'],
    ['</s>', 'end'],
  ],
  hermes: [
    ['<tool_call>', 'calls'],
    ['</tool_call>', 'content'],
    ['<think>', 'reasoning'],
    ['</think>', 'content'],
    ['<|im_end|>', 'end'],
  ],
};

/** What else is known of the models that write a format. */
interface FormatTraits {
  /** They are trained to plan their calls, to read results as numbered objects, and to cite those with tags. */
  citesNatively?: true;
  /** Their templates keep the rules of Mistral's API, such as its call ids, and have no place for a plan. */
  hasMistralRules?: true;
  /** Control tokens inside a call. */
  tokensInCalls?: string[];
}

const MISTRAL_CALL_TOKENS = ['[ARGS]', '[CALL_ID]'];

export const FORMAT_TRAITS: Record<OutputFormat, FormatTraits> = {
  cohere: { citesNatively: true },
  mistral: { hasMistralRules: true, tokensInCalls: MISTRAL_CALL_TOKENS },
  hermes: {},
  unknown: { tokensInCalls: MISTRAL_CALL_TOKENS },
};

export function markersOf(format: OutputFormat): Map<string, Section> {
  if (format !== 'unknown') return new Map(MARKERS[format]);
  // To any model but Mistral's, `</s>` may be HTML.
  return new Map(Object.values(MARKERS).flatMap((markers) => markers.filter(([marker]) => marker !== '</s>')));
}

/** The tokens that a server would strip from the output unless told to keep them. */
export function tokensToKeep(format: OutputFormat): string[] {
  const inCalls = FORMAT_TRAITS[format].tokensInCalls ?? [];
  return [...markersOf(format)].flatMap(([marker, section]) => (section === 'end' ? [] : marker)).concat(inCalls);
}

export function callOpener(format: OutputFormat): string | undefined {
  return format === 'unknown' ? undefined : MARKERS[format][0]![0];
}

export function formatOfTemplate(source: string): OutputFormat {
  const formats = ['cohere', 'mistral', 'hermes'] as const;
  return formats.find((format) => source.includes(callOpener(format)!)) ?? 'unknown';
}

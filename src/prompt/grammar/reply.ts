import type { Tool } from '../../chat/types';
import { valueAt } from '../../json/path';
import { asObject, asString, type Json, type JsonObject } from '../../json/value';
import { callOpener, type OutputFormat } from '../output/formats';
import { OutputReader } from '../output/reader';
import type { Prompt } from '../render';
import { citedTextRule } from './citations';
import { jsonRule, space } from './json-schema';
import { anyOf, literal, noneOf, Rules } from './rules';

const ANY_OBJECT: JsonObject = new Map([['type', 'object']]);
const NO_ARGUMENTS: JsonObject = new Map<string, Json>([...ANY_OBJECT, ['additionalProperties', false]]);
/** A small model that may write more calls can go on writing them until it runs out of tokens. */
const MOST_FORCED_CALLS = 8;

interface Demands {
  format: OutputFormat;
  /** In OpenAI's spelling. */
  responseFormat: Json | undefined;
  allowsSeveralCalls: boolean;
  /** The number of items in each group of sources that the model is asked to cite. */
  sourceCounts: ReadonlyMap<number, number>;
}

/** The grammar that the next reply must follow, if it has to be a call, JSON, or text with citation tags. */
export function replyGrammar(prompt: Prompt, demands: Demands): string | undefined {
  const { format, responseFormat, allowsSeveralCalls, sourceCounts } = demands;
  const { tools, toolChoice } = prompt.input.outgoing!;
  // Such a reply starts in the middle of whatever the grammar would describe.
  if (prompt.continues) return undefined;
  const rules = new Rules();
  if (toolChoice?.kind === 'required')
    return rules.print(forcedCalls(rules, tools, format, prompt.text, allowsSeveralCalls ? MOST_FORCED_CALLS : 1));

  const type = valueAt(responseFormat, ['type']);
  // The judge brings a grammar of its own.
  if (type === 'grammar') return asString(valueAt(responseFormat, ['grammar']));
  let answer: string;
  if (type === 'json_schema' || type === 'json_object') {
    const value = jsonRule(rules, asObject(valueAt(responseFormat, ['json_schema', 'schema'])) ?? ANY_OBJECT);
    answer = `${space(rules)} ${format === 'cohere' ? `"<|START_RESPONSE|>"? ${value} "<|END_RESPONSE|>"?` : value}`;
  } else if ([...sourceCounts.values()].some(Boolean)) {
    answer = citedTextRule(rules, sourceCounts);
  } else {
    return undefined;
  }
  // A call that the model makes of its own accord stays as it wrote it, so that a test sees what it really does.
  const call = `${literal(callOpener(format) ?? '<tool_call>')} .*`;
  return rules.print(`${thought(rules, format, prompt.text)} ${anyOf(tools.length > 0 ? [answer, call] : [answer])}`);
}

const THOUGHT_MARKERS: Record<OutputFormat, [opener: string, closer: string]> = {
  cohere: ['<|START_THINKING|>', '<|END_THINKING|>'],
  mistral: ['[THINK]', '[/THINK]'],
  hermes: ['<think>', '</think>'],
  unknown: ['<think>', '</think>'],
};

/** Free text up to the end of a thought: the one that the prompt began, or one that the model may begin. */
function thought(rules: Rules, format: OutputFormat, prompt: string): string {
  const [opener, closer] = THOUGHT_MARKERS[format];
  if (prompt.trimEnd().endsWith(closer)) return '';
  // Each option is a start of the closer that then goes another way.
  const partial = [...closer].slice(1).map((next, i) => `${literal(closer.slice(0, i + 1))} ${noneOf(next)}`);
  const rest = rules.define('thought', `${anyOf([noneOf(closer[0]!), ...partial])}* ${literal(closer)} "\\n"{0,2}`);
  return new OutputReader(format, prompt).isThinking ? rest : `(${literal(opener)} ${rest})?`;
}

/** What follows `forcingText` in the prompt. Where the model's form is not known, the grammar supplies the usual one. */
function forcedCalls(rules: Rules, tools: readonly Tool[], format: OutputFormat, prompt: string, most: number): string {
  const gap = space(rules);
  const key = (name: string): string => `${literal(`"${name}":`)} ${gap}`;
  const withArguments = tools.map(({ name = '', parameters }) => {
    const schema = asObject(parameters);
    return { name, args: jsonRule(rules, schema ? new Map([...schema, ...ANY_OBJECT]) : NO_ARGUMENTS) };
  });
  const jsonCall = (nameKey: string, argumentsKey: string, before = '', after = ''): string => {
    const options = withArguments.map(
      ({ name, args }) => `${literal(JSON.stringify(name))} "," ${gap} ${key(argumentsKey)} ${args}`,
    );
    return rules.add('call', `"{" ${gap} ${before} ${key(nameKey)} ${anyOf(options)} ${after} ${gap} "}"`);
  };
  const several = (call: string, separator: string): string =>
    most > 1 ? `${call} (${separator} ${call}){0,${most - 1}}` : call;
  const list = (call: string): string => `${gap} "[" ${gap} ${several(call, `"," ${gap}`)} ${gap} "]"`;
  const id = '"\\"" [a-zA-Z0-9]{1,9} "\\""';

  if (format === 'cohere') {
    const call = jsonCall('tool_name', 'parameters', `${key('tool_call_id')} ${id} "," ${gap}`);
    return `${list(call)} ${gap} "<|END_ACTION|>"`;
  }
  if (format === 'mistral') {
    // Older models write a JSON list, and newer ones a name with markers.
    const options = withArguments.map(
      ({ name, args }) => `${literal(name)} ("[CALL_ID]" [a-zA-Z0-9]{9})? "[ARGS]" ${args}`,
    );
    const listed = jsonCall('name', 'arguments', '', `("," ${gap} ${key('id')} ${id})?`);
    return anyOf([list(listed), several(rules.add('call', anyOf(options)), '"[TOOL_CALLS]"')]);
  }
  const opener = '"<tool_call>\\n"';
  const calls = several(`${jsonCall('name', 'arguments')} "\\n"? "</tool_call>"`, `"\\n"? ${opener}`);
  return format === 'hermes' ? calls : `${thought(rules, format, prompt)} ${opener} ${calls}`;
}

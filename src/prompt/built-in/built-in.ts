import type { Template } from '../../jinja/types';
import { markersOf, type OutputFormat } from '../output/formats';
import { commandATemplate } from './command-a';
import { mistralTemplate } from './mistral';
import { mistralVersion, type BuiltInName } from './names';

interface BuiltIn {
  template: Template;
  format: OutputFormat;
  bos: string;
  controlTokens: string[];
}

const pairs = (...names: string[]): string[] => names.flatMap((each) => [`[${each}]`, `[/${each}]`]);

/** By the version that brought them. */
const MISTRAL_TOKENS: [number, string[]][] = [
  [3, ['<s>', '</s>', '[TOOL_CALLS]', ...pairs('INST', 'AVAILABLE_TOOLS', 'TOOL_RESULTS')]],
  [7, ['[TOOL_CONTENT]', ...pairs('SYSTEM_PROMPT')]],
  [11, ['[ARGS]', '[CALL_ID]']],
  [13, pairs('THINK')],
  [15, pairs('MODEL_SETTINGS')],
];

const COMMAND_A_TOKENS = ['START_OF_TURN_TOKEN', 'SYSTEM_TOKEN', 'USER_TOKEN', 'CHATBOT_TOKEN']
  .concat('START_TOOL_RESULT', 'END_TOOL_RESULT')
  .map((token) => `<|${token}|>`);

export function builtIn(key: BuiltInName): BuiltIn {
  const version = mistralVersion(key);
  if (version === undefined) {
    const controlTokens = ['<BOS_TOKEN>', ...COMMAND_A_TOKENS, ...markersOf('cohere').keys()];
    return { template: commandATemplate, format: 'cohere', bos: '<BOS_TOKEN>', controlTokens };
  }
  return {
    template: mistralTemplate({ version, space: version >= 11 || key.endsWith('-tekken') ? '' : ' ' }),
    format: 'mistral',
    bos: '<s>',
    controlTokens: MISTRAL_TOKENS.flatMap(([since, tokens]) => (since <= version ? tokens : [])),
  };
}

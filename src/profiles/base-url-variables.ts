import type { ProtocolName } from './types';

const OPENAI = ['OPENAI_BASE_URL', 'OPENAI_API_BASE'];

/** The variables from which each protocol's SDKs, and LangChain, take their base URL. */
const VARIABLES: Partial<Record<ProtocolName | 'ollama', string[]>> = {
  openai: [...OPENAI, 'DEEPSEEK_API_BASE'],
  responses: OPENAI,
  raw: OPENAI,
  // Mistral's own SDKs read no variable, and many apps use OpenAI's for it.
  mistral: ['MISTRAL_BASE_URL', ...OPENAI],
  anthropic: ['ANTHROPIC_BASE_URL', 'ANTHROPIC_API_URL'],
  cohere: ['CO_API_URL'],
  gemini: ['GOOGLE_GEMINI_BASE_URL', 'GOOGLE_VERTEX_BASE_URL'],
  'vertex-claude': ['ANTHROPIC_VERTEX_BASE_URL'],
  bedrock: ['AWS_ENDPOINT_URL_BEDROCK_RUNTIME'],
  ollama: OPENAI,
};

/**
 * The environment that leads an app to `baseUrl`. With a protocol, other vendors' variables are left alone, since a key
 * that the app holds for one vendor must never be passed on to another.
 */
export function baseUrlVariables(baseUrl: string, protocol?: ProtocolName): Record<string, string> {
  const names = protocol ? (VARIABLES[protocol] ?? []) : Object.values(VARIABLES).flat();
  const variables = Object.fromEntries(['CHATFILE_BASE_URL', ...names].map((name) => [name, baseUrl]));
  const isForOllama = protocol === undefined || (protocol as string) === 'ollama';
  // Ollama's own routes do not start with a version.
  return isForOllama ? { ...variables, OLLAMA_HOST: new URL(baseUrl).origin } : variables;
}

import { accepts, CHAT, compatible, LOCAL_SAMPLING, LOGPROBS, SAMPLING } from './compatible';
import { LIMITS } from './limits';
import type { Profile, ProfileName } from './types';

const TEMPLATE = accepts('chat_template_kwargs', 'add_generation_prompt');

/** A model's template may print a result's name. */
const local: Profile = { ...compatible, place: 'local', namesResults: true };

/** Ollama's OpenAI-style route, which cannot be told to refuse a chat that is too long. */
const ollamaCompatible: Profile = {
  ...local,
  name: 'ollama',
  limits: LIMITS.ollama,
  title: 'Ollama',
  baseUrl: 'http://127.0.0.1:11434/v1',
  settings: { ...SAMPLING, ...LOGPROBS, ...accepts('response_format', 'reasoning_effort', 'reasoning') },
  toolChoices: [],
  strictTools: false,
  needsSchema: true,
  otherParts: ['input_audio'],
  joinsTextParts: true,
  reasoningKey: 'reasoning',
  prefix: 'continues',
};

export const ollama: Profile = {
  ...ollamaCompatible,
  protocol: 'ollama',
  fallback: ollamaCompatible,
  settings: {
    ...ollamaCompatible.settings,
    ...accepts('top_k', 'min_p'),
    max_tokens: 'num_predict',
    repetition_penalty: 'repeat_penalty',
  },
  // People's own code may use either of its APIs, so only what both refuse is reported.
  settingNames: undefined,
  refusedShapes: ['bare-tool', 'result-value'],
  asksForUsage: false,
};

export const llamacpp: Profile = {
  ...local,
  name: 'llamacpp',
  limits: LIMITS.llamacpp,
  title: 'llama.cpp',
  llamaRoutes: true,
  baseUrl: 'http://127.0.0.1:8080/v1',
  keyVariables: ['LLAMA_API_KEY'],
  settings: {
    ...LOCAL_SAMPLING,
    ...CHAT,
    ...TEMPLATE,
    ...LOGPROBS,
    ...accepts('n'),
    repetition_penalty: 'repeat_penalty',
  },
  settingNames: undefined,
  refusedShapes: ['bare-tool', 'result-value', 'untyped-tool', 'untyped-call'],
  toolChoices: ['none', 'required'],
  strictTools: false,
  documents: 'template',
  reasoningKey: 'reasoning_content',
  prefix: 'repeats',
};

export const vllm: Profile = {
  ...local,
  name: 'vllm',
  limits: LIMITS.vllm,
  title: 'vLLM',
  baseUrl: 'http://127.0.0.1:8000/v1',
  keyVariables: ['VLLM_API_KEY'],
  settings: { ...compatible.settings, ...LOCAL_SAMPLING, ...TEMPLATE, ...accepts('chat_template', 'priority') },
  settingNames: undefined,
  refusedShapes: [...compatible.refusedShapes, 'empty-tools'],
  documents: 'template',
  reasoningKey: 'reasoning',
  prefix: 'continues',
};

export const lmstudio: Profile = {
  ...local,
  name: 'lmstudio',
  limits: LIMITS.lmstudio,
  title: 'LM Studio',
  baseUrl: 'http://127.0.0.1:1234/v1',
  keyVariables: ['LM_API_TOKEN'],
  settings: {
    ...SAMPLING,
    ...accepts('top_k', 'logit_bias', 'response_format', 'reasoning_effort'),
    repetition_penalty: 'repeat_penalty',
  },
  toolChoices: ['none', 'required'],
  needsSchema: true,
  reasoningKey: 'reasoning_content',
};

/** The same server's completions route, for a prompt that we render. */
export function raw(server: Profile, name: ProfileName): Profile {
  const settings = { ...LOCAL_SAMPLING, repetition_penalty: server.settings.repetition_penalty };
  const title = `${server.title}, raw prompt`;
  return {
    ...server,
    name,
    title,
    protocol: 'raw',
    sendsPrompt: true,
    settings,
    settingNames: undefined,
    refusedShapes: [],
    limits: undefined,
    toolChoices: ['required'],
    toolChoiceWords: undefined,
    carriesThoughts: true,
    prefix: 'continues',
  };
}

const completions = raw(llamacpp, 'llamacpp-raw');

/** The grammar is what honours the two extra settings. */
export const llamacppRaw: Profile = {
  ...completions,
  takesGrammar: true,
  settings: { ...completions.settings, ...accepts('response_format', 'parallel_tool_calls') },
};

/** llama.cpp in a process of our own. Its `model` is a GGUF file, or `hf:org/repo:quant`. */
export const embedded: Profile = {
  ...llamacppRaw,
  name: 'embedded',
  title: 'Embedded llama.cpp',
  runsIn: 'child-process',
  baseUrl: undefined,
  llamaRoutes: undefined,
  keyVariables: [],
  // Openly licensed, trained to call tools, and small enough for a laptop with no GPU.
  defaultModel: 'hf:ggml-org/SmolLM3-3B-GGUF:Q4_K_M',
  // On a processor, a thought before each reply would take minutes.
  templateDefaults: { enable_thinking: false },
  asksForUsage: false,
};

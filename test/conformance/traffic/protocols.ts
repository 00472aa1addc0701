import { saidInMessages, saidInResponses, saidToCohere, type Saying } from './said';
import { saidToBedrock, saidToGemini } from './said-in-clouds';
import { saidToAnthropic } from './said-to-anthropic';

interface TrafficProtocol {
  /** The built-in endpoint that speaks it. */
  endpoint: string;
  /** Endpoints for the vendors that have one of their own. */
  byVendor?: Record<string, string>;
  said(request): Saying[];
}

/** By the `protocol` of a recorded row. */
export const PROTOCOLS: Record<string, TrafficProtocol> = {
  chat: {
    endpoint: 'openai-compatible',
    byVendor: {
      openai: 'openai',
      mistral: 'mistral',
      google: 'gemini',
      deepseek: 'deepseek',
      openrouter: 'openrouter',
      llamacpp: 'llamacpp',
    },
    said: saidInMessages,
  },
  responses: { endpoint: 'openai-responses', said: saidInResponses },
  gemini: { endpoint: 'gemini-native', byVendor: { vertex: 'vertex' }, said: saidToGemini },
  bedrock: { endpoint: 'bedrock', said: saidToBedrock },
  ollama: { endpoint: 'ollama', said: saidInMessages },
  anthropic: { endpoint: 'anthropic', said: saidToAnthropic },
  cohere: { endpoint: 'cohere', said: saidToCohere },
};

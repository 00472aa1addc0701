// What passes between the engine's process and the process that started it.
import type { Problem } from '../../common/result';

export type EngineRequest = { type: 'describe'; weights: string } | { type: 'complete'; weights: string; body: string };

export type ToEngine = { id: number } & (EngineRequest | { type: 'stop' });

export interface FromEngine {
  id: number;
  event: EngineEvent;
}

/** A request ends with its first event that has no `content`. */
export type EngineEvent = CompletionEvent | ModelDescription;

/** What llama.cpp's `/props` says of a model: its templates and special tokens by name, and its context length. */
export interface ModelDescription {
  default_generation_settings: { n_ctx: number | undefined };
}

/** The body of a request, in the spelling of llama.cpp's server. */
export interface CompletionRequest {
  prompt: string;
  grammar?: string;
  max_tokens?: number;
  stop?: string[];
  temperature?: number;
  top_k?: number;
  top_p?: number;
  min_p?: number;
  seed?: number;
  repeat_penalty?: number;
  frequency_penalty?: number;
  presence_penalty?: number;
  logit_bias?: Record<string, number>;
}

/** Also as llama.cpp's server streams them. The last one has `stop`, or is a problem. */
export type CompletionEvent =
  | { content: string }
  | { stop: true; stop_type: 'eos' | 'word' | 'limit'; tokens_evaluated: number; tokens_predicted: number }
  | Problem<'setup' | 'limit' | 'interrupted'>;

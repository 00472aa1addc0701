// What passes between the engine's process and the process that started it.
import type { Problem } from '../../common/result';

export type ToEngine = { type: 'complete'; id: number; weights: string; body: string } | { type: 'stop'; id: number };

export interface FromEngine {
  id: number;
  event: CompletionEvent;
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

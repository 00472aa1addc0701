import { randomInt } from 'node:crypto';
import { statSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';
import { ok, problem, type Problem, type Result } from '../../common/result';
import { describeBytes } from '../bytes';
import { importLibrary, type Library, type Llama, type LlamaModel, type Sequence } from './library';
import type { CompletionEvent, CompletionRequest } from './messages';
import { ReplyText } from './reply-text';

const DEFAULT_MAX_TOKENS = 2048;
/** A model's whole context can take more memory than its weights, so the context grows only as prompts need it. */
const SMALLEST_CONTEXT = 4096;
/** The prompt is read in steps of this many tokens, and Stop takes effect between two steps. */
const PROMPT_STEP = { cpu: 64, gpu: 512 };
/** How many of the latest tokens the penalties count, as in llama.cpp. */
const PENALTY_WINDOW = 64;

type SetupProblem = Problem<'setup'>;

/** One model in memory, with what it has read so far. It takes one request at a time. */
export class Engine {
  private loaded: { stamp: string; model: LlamaModel; sequence?: Sequence } | undefined;

  private constructor(
    private readonly library: Library,
    private readonly llama: Llama,
    /** llama.cpp logs why a model cannot be loaded, and the library's error leaves that out. */
    private readonly errors: string[],
  ) {}

  static async start(engineFolder: string): Promise<Result<Engine, SetupProblem>> {
    const errors: string[] = [];
    try {
      const library = await importLibrary(engineFolder);
      const logger = (_: string, message: string): void => void errors.push(message.trim());
      const llama = await library.getLlama({ build: 'never', progressLogs: false, logLevel: 'error', logger });
      return ok(new Engine(library, llama, errors));
    } catch (error) {
      const advice = `If it is damaged, delete ${engineFolder} to download it again. Otherwise use a server such as Ollama.`;
      return problem('setup', `The embedded engine cannot start on this machine (${reasonOf(error)}). ${advice}`);
    }
  }

  async *complete(
    weights: string,
    request: CompletionRequest,
    signal: AbortSignal,
  ): AsyncGenerator<CompletionEvent, void, void> {
    const loading = await this.load(weights);
    if (!loading.ok) return yield loading;
    const model = loading.value;
    // The prompt already holds every token that its template asks for, so no BOS is added.
    const prompt = model.tokenize(request.prompt, true);
    if (prompt.length === 0) return yield problem('setup', 'The template made an empty prompt.');
    const room = model.trainContextSize - prompt.length - 1;
    if (room < 1) return yield promptTooLong(prompt.length, model.trainContextSize);
    const maxTokens = Math.min(room, request.max_tokens ?? DEFAULT_MAX_TOKENS);
    // With room for the whole reply, the library never drops the start of the prompt to make some.
    const reserved = await this.sequenceFor(model, prompt.length + maxTokens + 1);
    if (!reserved.ok) return yield reserved;
    const sequence = reserved.value;

    const seen = [...prompt];
    const sampling = await this.samplingFor(model, request, seen);
    await sequence.adaptStateToTokens(prompt.slice(0, -1), false);
    const step = PROMPT_STEP[this.llama.gpu ? 'gpu' : 'cpu'];
    while (prompt.length - sequence.nextTokenIndex > step) {
      if (signal.aborted) return;
      await sequence.evaluateWithoutGeneratingNewTokens(prompt.slice(sequence.nextTokenIndex).slice(0, step));
    }

    const text = new ReplyText(model, prompt.slice(-1), request.stop?.filter(Boolean) ?? []);
    const written = (): number => seen.length - prompt.length;
    for await (const token of sequence.evaluate(prompt.slice(sequence.nextTokenIndex), sampling)) {
      if (signal.aborted) return;
      seen.push(token);
      const content = text.push(token);
      if (content) yield { content };
      if (text.isStopped || written() >= maxTokens) break;
    }
    if (text.rest()) yield { content: text.rest() };
    const reason = text.isStopped ? 'word' : written() >= maxTokens ? 'limit' : 'eos';
    yield { stop: true, stop_type: reason, tokens_evaluated: prompt.length, tokens_predicted: written() };
  }

  private async load(weights: string): Promise<Result<LlamaModel, SetupProblem>> {
    const { size, mtimeMs } = statSync(weights);
    const stamp = `${weights} ${size} ${mtimeMs}`;
    if (this.loaded?.stamp === stamp) return ok(this.loaded.model);
    await this.loaded?.model.dispose();
    this.loaded = undefined;

    const memory =
      Math.min(totalmem(), process.constrainedMemory() || Infinity) + (await this.llama.getVramState()).total;
    if (size > memory) {
      const sizes = `it takes ${describeBytes(size)}, and this machine has ${describeBytes(memory)}`;
      return problem('setup', `There is too little memory for ${weights}: ${sizes}. Choose a smaller model.`);
    }
    this.errors.length = 0;
    try {
      this.loaded = { stamp, model: await this.llama.loadModel({ modelPath: weights }) };
      return ok(this.loaded.model);
    } catch (error) {
      const reason = this.errors[0] ?? reasonOf(error);
      const advice = /alloc|not enough|out of memory/i.test(reason)
        ? 'There is too little memory. Close other programs, or choose a smaller model.'
        : 'If the file is damaged, download it again.';
      return problem('setup', `Cannot load the model ${weights} (${reason}). ${advice}`);
    }
  }

  private async sequenceFor(model: LlamaModel, tokens: number): Promise<Result<Sequence, SetupProblem>> {
    const loaded = this.loaded!;
    if (loaded.sequence && loaded.sequence.context.contextSize >= tokens) return ok(loaded.sequence);
    await loaded.sequence?.context.dispose();
    loaded.sequence = undefined;
    const contextSize = Math.min(model.trainContextSize, Math.max(SMALLEST_CONTEXT, 2 ** Math.ceil(Math.log2(tokens))));
    // Threads wait for each other, so more of them than there are free cores is many times slower.
    const threads =
      Math.floor(Number(process.env.CHATFILE_THREADS)) || Math.min(this.llama.cpuMathCores, availableParallelism());
    try {
      loaded.sequence = (await model.createContext({ contextSize, threads: Math.max(1, threads) })).getSequence();
      return ok(loaded.sequence);
    } catch (error) {
      const advice = 'Close other programs, shorten the chat, or lower "max_tokens".';
      return problem(
        'setup',
        `There is too little memory for a context of ${contextSize} tokens (${reasonOf(error)}). ${advice}`,
      );
    }
  }

  /** `seen` is the prompt, and grows by each token that the model writes. */
  private async samplingFor(model: LlamaModel, request: CompletionRequest, seen: number[]): Promise<object> {
    const {
      grammar,
      repeat_penalty: penalty,
      frequency_penalty: frequencyPenalty,
      presence_penalty: presencePenalty,
    } = request;
    const { LlamaGrammarEvaluationState, TokenBias } = this.library;
    const tokenBias = request.logit_bias && new TokenBias(model.tokenizer);
    // As in llama.cpp, a key is a token's id, or else a text whose tokens are meant.
    for (const [key, logit] of Object.entries(request.logit_bias ?? {}))
      tokenBias!.set(/^\d+$/.test(key) ? Number(key) : key, { logit });
    return {
      // A small model is at its most dependable when it always takes the likeliest token.
      temperature: request.temperature ?? 0,
      topK: request.top_k,
      topP: request.top_p,
      minP: request.min_p,
      // The library's own seed is the time in seconds, which would make repeats of one test alike.
      seed: request.seed ?? randomInt(2 ** 31),
      tokenBias,
      repeatPenalty:
        (penalty ?? frequencyPenalty ?? presencePenalty) === undefined
          ? undefined
          : {
              punishTokens: () => seen.slice(-PENALTY_WINDOW),
              penalty: penalty ?? 1,
              frequencyPenalty,
              presencePenalty,
            },
      grammarEvaluationState: grammar
        ? new LlamaGrammarEvaluationState({ model, grammar: await this.llama.createGrammar({ grammar }) })
        : undefined,
    };
  }
}

function promptTooLong(tokens: number, context: number): Problem<'limit'> {
  const sizes = `The prompt has ${tokens} tokens, and the model's context holds ${context}.`;
  return problem('limit', `${sizes} Shorten the chat or its documents, or choose a model with a longer context.`);
}

export function reasonOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).split('\n')[0]!.replace(/\.$/, '');
}

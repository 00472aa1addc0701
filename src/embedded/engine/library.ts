// The part of node-llama-cpp that we use. The package is installed on first use and is no dependency of the build,
// since it would bring every developer hundreds of megabytes of binaries. So its types are written out here.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { importModule } from '../../common/import-module';

export interface Library {
  getLlama(options: {
    build: 'never';
    progressLogs: false;
    logLevel: 'error';
    logger: (level: string, message: string) => void;
  }): Promise<Llama>;
  LlamaGrammarEvaluationState: new (options: { model: LlamaModel; grammar: object }) => object;
  TokenBias: new (tokenizer: object) => { set(token: number | string, bias: { logit: number }): void };
}

export interface Llama {
  gpu: string | false;
  cpuMathCores: number;
  getVramState(): Promise<{ total: number }>;
  loadModel(options: { modelPath: string }): Promise<LlamaModel>;
  createGrammar(options: { grammar: string }): Promise<object>;
}

export interface LlamaModel {
  trainContextSize: number;
  tokenizer: object;
  tokenize(text: string, specialTokens: boolean): number[];
  /** `before` is the tokens that came earlier, which decide whether the text begins with a space. */
  detokenize(tokens: number[], specialTokens: boolean, before: number[]): string;
  createContext(options: { contextSize: number; threads: number }): Promise<LlamaContext>;
  dispose(): Promise<void>;
}

export interface LlamaContext {
  contextSize: number;
  getSequence(): Sequence;
  dispose(): Promise<void>;
}

/** The tokens that the model has read, whose work need not be done again. */
export interface Sequence {
  context: LlamaContext;
  nextTokenIndex: number;
  /** Forgets everything after the longest start that it shares with `tokens`. */
  adaptStateToTokens(tokens: number[], allowShift: false): Promise<void>;
  evaluateWithoutGeneratingNewTokens(tokens: number[]): Promise<void>;
  /** Reads the tokens, then gives new ones until the model ends its turn. */
  evaluate(tokens: number[], sampling: object): AsyncIterable<number>;
}

export function importLibrary(engineFolder: string): Promise<Library> {
  const main = path.join(engineFolder, 'node_modules', 'node-llama-cpp', 'dist', 'index.js');
  return importModule<Library>(pathToFileURL(main).href);
}

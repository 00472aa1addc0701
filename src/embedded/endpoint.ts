import { existsSync } from 'node:fs';
import type { Chat } from '../chat/types';
import { ok, problem, type Problem, type Result } from '../common/result';
import { createEndpoint, NO_FILES, type EndpointOptions } from '../endpoints/endpoint';
import type { Endpoint, ReplyEvent } from '../endpoints/types';
import { fetchFrom, type Service } from '../http/service';
import { untilAborted } from '../http/until-aborted';
import type { Target } from '../profiles/types';
import { catchingProblems } from '../prompt/source/files';
import { readGguf } from '../prompt/source/gguf';
import type { Model, TemplateAccess } from '../prompt/source/types';
import { hubWeights, weightsFile } from '../prompt/source/weights';
import { EngineProcess } from './engine/process';
import { engineFolder } from './install/engine-files';
import { install, type Installed, type Installer } from './install/install';

/** A long prompt on a slow processor, or a queue of tests, is silent for long. A crash is noticed without a clock. */
const IDLE_MS = 60 * 60_000;

/** All runs share one process, so that one copy of a model is in memory. */
let engine: EngineProcess | undefined;
/** By model. Runs that start together share one question and one download. */
const installing = new Map<string, Promise<Installed>>();

interface EmbeddedOptions extends Partial<EndpointOptions> {
  /** Where the engine's entry file is, for code that does not run from the bundle itself. */
  bundleFolder?: string;
}

interface Weights {
  file: string;
  model: Model;
}

/**
 * The endpoint that runs a model on this machine. It gets the engine and the model if they are missing, and then acts
 * as a llama.cpp server would, so that its prompts are rendered, recorded and replayed as a raw endpoint's are.
 */
export function embeddedEndpoint(target: Target, installer: Installer, options: EmbeddedOptions = {}): Endpoint {
  return {
    name: target.name,
    async *send(chat, signal): AsyncGenerator<ReplyEvent> {
      const weights = await prepare(target.model!, chat, options.templates ?? NO_FILES, installer, signal);
      if (!weights.ok) return yield { type: 'failure', failure: weights };
      const fetch = fetchFrom(serviceFor(weights.value, options.bundleFolder));
      const patient = { ...target, idleTimeoutMs: target.idleTimeoutMs ?? IDLE_MS };
      yield* createEndpoint(patient, { ...options, fetch, retries: false }).send(chat, signal);
    },
  };
}

async function prepare(
  name: string,
  chat: Chat,
  access: TemplateAccess,
  installer: Installer,
  signal: AbortSignal,
): Promise<Result<Weights, Problem<'setup' | 'stopped'>>> {
  const read = async (): Promise<Result<Weights, Problem<'setup'>>> => {
    const found = await catchingProblems(async () => {
      const file = await weightsFile(name, chat, access);
      return ok({ file, model: await readGguf(file) });
    });
    return found.ok ? found : problem('setup', found.message);
  };
  const onHub = hubWeights(name);
  const missing = {
    engine: !existsSync(engineFolder()),
    weights: onHub && !existsSync(onHub.folder) ? onHub : undefined,
  };
  // A wrong path is reported before the engine is downloaded for it.
  const inHand = missing.weights ? undefined : await read();
  if (inHand && (!inHand.ok || !missing.engine)) return inHand;

  if (!installing.has(name))
    installing.set(
      name,
      install(missing, installer, signal).finally(() => installing.delete(name)),
    );
  const installed = (await untilAborted(installing.get(name)!, signal)) ?? problem('stopped', 'Stopped.');
  return installed.ok ? (inHand ?? read()) : installed;
}

function serviceFor({ file, model }: Weights, bundleFolder: string | undefined): Service {
  return ({ route, body }, signal) => {
    if (route === '/props') return Promise.resolve(propsOf(model));
    engine ??= new EngineProcess(engineFolder(), bundleFolder);
    return engine.complete(file, body!, signal);
  };
}

/** What llama.cpp's `/props` says of a model. It goes into a recording, so that a replay needs no model. */
function propsOf({ templates, specialTokens, contextLength }: Model): object {
  const named = [...templates].map(
    ([key, { source }]) => [key === 'default' ? 'chat_template' : `chat_template_${key}`, source] as const,
  );
  return { ...Object.fromEntries([...named, ...specialTokens]), default_generation_settings: { n_ctx: contextLength } };
}

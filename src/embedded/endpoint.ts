import { existsSync } from 'node:fs';
import type { Chat } from '../chat/types';
import { ok, problem, type Problem, type Result } from '../common/result';
import { createEndpoint, NO_FILES, type EndpointOptions } from '../endpoints/endpoint';
import type { Endpoint, ReplyEvent } from '../endpoints/types';
import { fetchFrom, type Service } from '../http/service';
import { untilAborted } from '../http/until-aborted';
import type { Target } from '../profiles/types';
import { catchingProblems } from '../prompt/source/files';
import type { TemplateAccess } from '../prompt/source/types';
import { hubWeights, weightsFile } from '../prompt/source/weights';
import { EngineProcess } from './engine/process';
import { engineFolder } from './install/engine-files';
import { install, type Installed, type Installer } from './install/install';

/**
 * A long prompt on a slow processor, or a queue of tests, can be silent for long. A crash is noticed at once, without
 * this timeout.
 */
const IDLE_MS = 60 * 60_000;

/** All runs share one process, so that one copy of a model is in memory. */
let engine: EngineProcess | undefined;
/** By model. Runs that start together share one question and one download. */
const installing = new Map<string, Promise<Installed>>();

interface EmbeddedOptions extends Partial<EndpointOptions> {
  /** Where the engine's entry file is, for code that does not run from the bundle itself. */
  bundleFolder?: string;
}

/**
 * The endpoint that runs a model on this machine. It gets the engine and the model if they are missing, and then acts
 * as a llama.cpp server would, so that its prompts are rendered, recorded and replayed as a raw endpoint's are.
 */
export function embeddedEndpoint(target: Target, installer: Installer, options: EmbeddedOptions = {}): Endpoint {
  const connect = (weights: string): Endpoint => {
    const fetch = fetchFrom(serviceFor(weights, options.bundleFolder));
    return createEndpoint(
      { ...target, idleTimeoutMs: target.idleTimeoutMs ?? IDLE_MS },
      { ...options, fetch, retries: false },
    );
  };
  let connected: Endpoint | undefined;
  return {
    name: target.name,
    async *send(chat, signal): AsyncGenerator<ReplyEvent, void, void> {
      const weights = await installedWeights(target.model!, chat, options.templates ?? NO_FILES, installer, signal);
      if (!weights.ok) return yield { type: 'failure', failure: weights };
      yield* (connected ??= connect(weights.value)).send(chat, signal);
    },
  };
}

/** The path of the model's file, once both it and the engine are on this machine. */
async function installedWeights(
  model: string,
  chat: Chat,
  access: TemplateAccess,
  installer: Installer,
  signal: AbortSignal,
): Promise<Result<string, Problem<'setup' | 'stopped'>>> {
  const find = async (): Promise<Result<string, Problem<'setup'>>> => {
    const found = await catchingProblems(() => weightsFile(model, chat, access));
    return typeof found === 'string' ? ok(found) : problem('setup', found.message);
  };
  const onHub = hubWeights(model);
  const missing = {
    engine: !existsSync(engineFolder()),
    weights: onHub && !existsSync(onHub.folder) ? onHub : undefined,
  };
  // A wrong path is reported before the engine is downloaded for it.
  const inHand = missing.weights ? undefined : await find();
  if (inHand && (!inHand.ok || !missing.engine)) return inHand;

  const installation =
    installing.get(model) ?? install(missing, installer, signal).finally(() => installing.delete(model));
  installing.set(model, installation);
  const installed = (await untilAborted(installation, signal)) ?? problem('stopped', 'Stopped.');
  return installed.ok ? (inHand ?? find()) : installed;
}

function serviceFor(weights: string, bundleFolder: string | undefined): Service {
  return ({ route, body }, signal) => {
    engine ??= new EngineProcess(engineFolder(), bundleFolder);
    return route === '/props' ? engine.describe(weights, signal) : engine.complete(weights, body!, signal);
  };
}

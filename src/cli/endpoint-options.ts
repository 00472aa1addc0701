import type { Command } from 'commander';
import type { Chat } from '../chat/types';
import { ok, problem, type Result } from '../common/result';
import type { EndpointOptions } from '../endpoints/endpoint';
import type { Endpoint, Failure } from '../endpoints/types';
import { backoffFor } from '../http/backoff';
import { positionsIn } from '../common/lines';
import { parseDocument } from '../json/parse';
import { isBaseUrl, readDefinitions } from '../profiles/definitions';
import { keyFromEnvironment, profileOf, resolveTarget, unknownEndpoint, type TargetChoice } from '../profiles/target';
import type { Definitions, Target } from '../profiles/types';
import { UsageError } from './exit';
import { cliFetch } from './fetch';
import { readInput } from './input';

const OFFER_EMBEDDED = 'With no key or server, --endpoint embedded runs a model on this machine.';

export interface EndpointFlags {
  endpoint?: string;
  model?: string;
  baseUrl?: string;
  endpoints?: string;
}

/** For a command that only needs to know which endpoint is meant. */
export function addEndpointNameOptions(command: Command): Command {
  return command
    .option('--endpoint <name>', "the endpoint to use, in place of the file's")
    .option('--endpoints <file>', 'a JSON file of your own endpoints, by name');
}

export function addEndpointOptions(command: Command): Command {
  return addEndpointNameOptions(command)
    .option('--model <name>', "the model to use, in place of the file's")
    .option('--base-url <url>', 'what goes before /chat/completions; a key then comes only from CHATFILE_API_KEY');
}

/** Checks the flags and reads `--endpoints`. Give the result to `resolveTarget`. */
export async function readEndpointFlags({ endpoint, model, baseUrl, endpoints }: EndpointFlags): Promise<TargetChoice> {
  const definitions = endpoints === undefined ? undefined : await loadDefinitions(endpoints);
  if (endpoint !== undefined && !profileOf(endpoint, definitions))
    throw new UsageError(unknownEndpoint(endpoint, definitions));
  if (baseUrl !== undefined && !isBaseUrl(baseUrl)) {
    throw new UsageError('--base-url must start with http:// or https://, and hold no password.');
  }
  return { endpoint, model, baseUrl, definitions };
}

export function targetFor(chat: Chat, choice: TargetChoice): Result<Target, Failure> {
  const target = resolveTarget(chat, choice);
  if (target.ok) return target;
  const advice =
    target.about === 'address' ? '' : ` Name it with --endpoint, or with "endpoint" in the file. ${OFFER_EMBEDDED}`;
  return problem('setup', target.message + advice);
}

/** A live endpoint with its key from the environment. All that share a server also share its back-off. */
export async function endpointFor(
  target: Target,
  options: Partial<EndpointOptions> = {},
): Promise<Result<Endpoint, Failure>> {
  if (target.profile.runsIn === 'editor') {
    return problem('setup', `The endpoint "${target.name}" exists only in VS Code. Choose another with --endpoint.`);
  }
  if (target.profile.runsIn === 'child-process')
    return ok((await import('./embedded')).connectEmbedded(target, options));
  const { createEndpoint, missingKey } = await import('../endpoints/endpoint');
  const key = keyFromEnvironment(target, process.env);
  const backoff = backoffFor(target.baseUrl);
  const missing = missingKey(target, key);
  if (missing) return key ? missing : problem(missing.kind, `${missing.message} ${OFFER_EMBEDDED}`);
  return ok(createEndpoint(target, { fetch: cliFetch, key, backoff, ...options }));
}

async function loadDefinitions(file: string): Promise<Definitions> {
  const { text, value, problems: syntax } = parseDocument(await readInput(file));
  if (syntax[0]) {
    const { line, column } = positionsIn(text)(syntax[0].start);
    throw new UsageError(`${file}:${line}:${column}: ${syntax[0].message}`);
  }
  const { definitions, problems } = readDefinitions(value);
  if (problems.length > 0) throw new UsageError(problems.map((problem) => `${file}: ${problem}`).join('\n'));
  return definitions;
}

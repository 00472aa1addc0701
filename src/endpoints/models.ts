import { ok, problem, type Result } from '../common/result';
import type { Target } from '../profiles/types';
import type { Connection } from './connection';
import { FailureWriter } from './failures';
import { getJson } from './get-json';
import type { ModelList } from './protocol';
import { protocolOf } from './registry';
import type { Failure } from './types';

const MAX_PAGES = 20;

/** The names of the endpoint's models, in its own order. */
export async function listModels(
  target: Target,
  connection: Connection,
  signal: AbortSignal,
): Promise<Result<string[], Failure>> {
  const { models } = protocolOf(target.profile);
  if (!models) return problem('setup', `The endpoint "${target.name}" does not list its models.`);
  const first = await readList(models, new URL(models.url(target)), target, connection, signal);
  const secondUrl = models.secondUrl?.(target);
  if (!first.ok || !secondUrl) return first;
  const second = await readList(models, new URL(secondUrl), target, connection, signal);
  // An account may be allowed to see only the first list.
  return second.ok ? ok([...new Set([...first.value, ...second.value])]) : first;
}

async function readList(
  models: ModelList,
  url: URL,
  target: Target,
  connection: Connection,
  signal: AbortSignal,
): Promise<Result<string[], Failure>> {
  const names = new Set<string>();
  for (let count = 0; count < MAX_PAGES; count++) {
    const answer = await getJson(url.href, target, connection, signal);
    if (!answer.ok) return answer;
    const page = models.readPage(answer.value, target);
    if (!page) return new FailureWriter(target, connection.key).unreadable(JSON.stringify(answer.value), true);
    for (const name of page.names) names.add(name);
    const [parameter, token] = page.next;
    if (typeof token !== 'string' || token === '') break;
    url.searchParams.set(parameter, token);
  }
  return ok([...names]);
}

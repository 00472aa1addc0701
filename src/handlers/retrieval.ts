// Why an assistant that searches a folder got a claim wrong: its model, its search, or its documents.
import type { Chat } from '../chat/types';
import { sentenceOf, sourcesGiven, type Claim } from '../citations/claims';
import { findEvidence, shareOfTermsIn, type Evidence } from '../citations/evidence';
import { sourceText } from '../citations/source-text';
import type { Source } from '../citations/sources';
import { checkText } from '../citations/support';
import { ok, problem, type Result } from '../common/result';
import { valueAt } from '../json/path';
import { asArray, asObject, toJsonObject } from '../json/value';
import type { Approve } from '../trust/types';
import type { OpenHandlers } from './create';
import type { Handler } from './types';

/**
 * What became of the passage that bears on a claim. `ignored`: the model was given it. `missed`: it is in the folder, and
 * no search returned it. `nowhere`: the folder has none.
 */
export type Retrieval = { passage: 'ignored' | 'missed'; evidence: Evidence } | { passage: 'nowhere' };

/** Searches the folders of a chat's `search` handlers. The sources that it gives are in no group of the chat. */
export type FolderSearch = (query: string) => Promise<Result<Source[]>>;

export function folderSearchNames(chat: Chat): string[] {
  const handlers = [...(asObject(chat.root.get('handlers')) ?? [])];
  return handlers.filter(([, spec]) => valueAt(spec, ['search']) !== undefined).map(([name]) => name);
}

/** Gives `undefined` if the chat has no `search` handler. */
export async function folderSearchOf(
  chat: Chat,
  { handlers, approve, signal }: { handlers: OpenHandlers; approve: Approve; signal: AbortSignal },
): Promise<FolderSearch | undefined> {
  const searches: Handler[] = [];
  for (const name of folderSearchNames(chat)) {
    const handler = await handlers.find(chat, { name });
    if (handler) searches.push(handler);
  }
  if (searches.length === 0) return undefined;
  return async (query) => {
    const found: Source[] = [];
    for (const handler of searches) {
      if (handler.permission && !(await approve(handler.permission)))
        return problem('forbidden', 'The folder was not searched, since that was not approved.');
      const outcome = await handler.run(toJsonObject({ query }), signal);
      if (!outcome.ok) return outcome;
      const chunks = asArray(outcome.value.result);
      if (!chunks) return problem('failed', 'The search of the folder failed.');
      found.push(
        ...chunks.map((value, item) => ({
          group: NaN,
          item,
          path: [],
          inner: [],
          value,
          id: undefined,
          call: undefined,
        })),
      );
    }
    return ok(found);
  };
}

/** A passage that has less of a claim's words than this is about something else. */
const LEAST_SHARE = 0.5;

export async function traceRetrieval(claim: Claim, search: FolderSearch): Promise<Result<Retrieval>> {
  const inFolder = await search(sentenceOf(claim));
  if (!inFolder.ok) return inFolder;
  const given = sourcesGiven(claim.chat, claim.message);
  const givenTexts = new Set(given.map((source) => sourceText(source).text));
  const ignored = closestTo(claim, given);
  const missed = closestTo(
    claim,
    inFolder.value.filter((source) => !givenTexts.has(sourceText(source).text)),
  );
  if (missed && missed.closeness > (ignored?.closeness ?? 0))
    return ok({ passage: 'missed', evidence: missed.evidence });
  return ok(ignored ? { passage: 'ignored', evidence: ignored.evidence } : { passage: 'nowhere' });
}

/** A passage that has the claim's very words is closer than any that only shares some. */
function closestTo(claim: Claim, sources: Source[]): { evidence: Evidence; closeness: number } | undefined {
  const sentence = sentenceOf(claim);
  const { support, statements } = checkText(sentence, sources);
  const known = support === 'supported' ? statements : [];
  const [evidence] = findEvidence({ text: sentence, known }, sources, 1);
  const closeness = evidence ? shareOfTermsIn(sentence, evidence) + known.length : 0;
  return evidence && closeness >= LEAST_SHARE ? { evidence, closeness } : undefined;
}

import type { LoadedChat } from '../../chat/loaded';
import { basisOf, evidenceFor, quoteClaim, type Claim } from '../../citations/claims';
import type { Evidence } from '../../citations/evidence';
import { printOrigin } from '../../citations/origin';
import { placeInChat } from '../../citations/place';
import { sourceText, sourceTitle } from '../../citations/source-text';
import type { Source } from '../../citations/sources';
import { printStatement } from '../../citations/statements';
import type { ClaimVerdict } from '../../citations/verdicts';
import type { Retrieval } from '../../handlers/retrieval';
import { toPointer } from '../../json/path';
import { shownPath } from '../input';
import { abridge } from '../terminal';

export interface CheckedClaim extends ClaimVerdict {
  claim: Claim;
  retrieval?: Retrieval;
}

/** What it cites or, for an uncited sentence that is supported, what it could cite. */
function sourcesOf({ claim, support }: CheckedClaim): readonly Source[] {
  return claim.citation || support === 'supported' ? basisOf(claim) : [];
}

/** `file` is the chat's path as the user gave it. */
export function asRecord(checked: CheckedClaim, loaded: LoadedChat, file: string): object {
  const { claim, support, by, reason, model, missing, retrieval } = checked;
  const evidence = evidenceFor(claim).map((one) => {
    const { path, start, end } = placeInChat(claim.chat, one);
    const written = loaded.placeOf(path);
    const other = written.file.path === loaded.path ? undefined : shownPath(written.file.path, file);
    return { file: other, pointer: toPointer(written.path), start, end };
  });
  const found = retrieval?.passage === 'nowhere' ? undefined : retrieval?.evidence;
  return {
    message: claim.message.index,
    text: claim.text,
    cited: claim.citation !== undefined,
    sources: sourcesOf(checked).map(({ path }) => toPointer(path)),
    support,
    by,
    reason,
    model,
    missing: missing.length > 0 ? missing.map(({ text }) => text) : undefined,
    evidence,
    retrieval: retrieval && {
      passage: retrieval.passage,
      origin: found && originOf(found),
      text: found && textOf(found),
    },
  };
}

const WIDTH = 'unsupported'.length;

export function describe(checked: CheckedClaim): string {
  const { claim, support, by, reason, model, missing, retrieval } = checked;
  const place = `message ${claim.message.index}${claim.citation ? '' : ', uncited'}`;
  const lines = [`${support.padEnd(WIDTH)}  ${place}  ${quoteClaim(claim)}`];
  for (const source of sourcesOf(checked)) {
    const title = sourceTitle(source);
    lines.push(toPointer(source.path) + (title ? ` ${JSON.stringify(title)}` : ''));
  }
  lines.push(...missing.map(({ text }) => `not found: ${JSON.stringify(text)}`));
  const [closest] = support === 'supported' || retrieval ? [] : evidenceFor(claim, 1);
  if (closest) lines.push(`closest: ${quoted(closest)}`);
  if (by === 'judge') lines.push(`judged${model ? ` by ${model}` : ''}${reason ? `: ${abridge(reason, 300)}` : ''}`);
  if (retrieval) lines.push(describeRetrieval(retrieval));
  return lines.join(`\n${' '.repeat(WIDTH + 2)}`);
}

function describeRetrieval(retrieval: Retrieval): string {
  if (retrieval.passage === 'nowhere') return 'nowhere in the folder';
  const what = retrieval.passage === 'ignored' ? 'retrieved and ignored' : 'in the folder and missed';
  return [`${what}:`, originOf(retrieval.evidence), quoted(retrieval.evidence)].filter(Boolean).join(' ');
}

function originOf({ source }: Evidence): string | undefined {
  const { origin } = sourceText(source);
  return origin && printOrigin(origin);
}

function textOf({ statements }: Evidence): string {
  return statements.map(printStatement).join(' ');
}

function quoted(evidence: Evidence): string {
  return JSON.stringify(abridge(textOf(evidence)));
}

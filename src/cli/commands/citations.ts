import { Command } from 'commander';
import { isOwn } from '../../chat/joined';
import type { Chat } from '../../chat/types';
import { citableClaims, editsToAddCitations } from '../../citations/add-citations';
import { claimOfCitation, claimsOf, type Claim } from '../../citations/claims';
import { citationsOf } from '../../citations/resolve';
import { verdictOn, type KeptVerdicts } from '../../citations/verdicts';
import { valueAt } from '../../json/path';
import { asObject } from '../../json/value';
import { Recording } from '../../recording/recording';
import { asRecord, describe, type CheckedClaim } from '../citations/report';
import { addEndpointOptions } from '../endpoint-options';
import { EXIT, orUsageError, UsageError } from '../exit';
import { loadChat } from '../input';
import { addJudgeOptions, type HostFlags } from '../test/judge-options';
import { approverFor, trustOption } from '../trust';

interface Flags extends HostFlags {
  json?: boolean;
  claims?: boolean;
  judge?: boolean;
  add?: boolean;
}

export const command = addEndpointOptions(
  addJudgeOptions(
    new Command('citations')
      .description("List a chat's citations, and whether their sources support them.")
      .argument('<file>', 'a chat file')
      .option('--json', 'print [{message, text, cited, sources, support, by, evidence}]')
      .option('--claims', 'list uncited sentences too, checked against every earlier source')
      .option('--judge', 'ask a model about what words cannot settle, and keep its verdicts')
      .option('--add', 'write tags around the uncited sentences that are supported'),
  ),
)
  .addOption(trustOption())
  .action(listCitations);

const withHost = (): Promise<typeof import('../citations/with-host')> => import('../citations/with-host');

async function listCitations(file: string, flags: Flags): Promise<void> {
  if (!flags.judge && (flags.judgeEndpoint ?? flags.judgeModel) !== undefined)
    throw new UsageError('--judge-endpoint and --judge-model only name the judge. To ask it, pass --judge too.');
  const approve = approverFor(flags);
  const withUncited = Boolean(flags.claims ?? flags.add);
  let loaded = await loadChat(file, approve);

  const recording = await Recording.beside(loaded.path);
  // The check by words needs no recording, so an unreadable one matters only to the judge.
  if (!recording.ok && !flags.judge) console.error(recording.message);
  if (flags.judge) {
    const claims = claimsIn(loaded.chat, withUncited);
    const judged = await (await withHost()).askJudge(file, loaded.chat, claims, orUsageError(recording), flags);
    if (!judged.ok) {
      console.error(judged.message);
      process.exitCode = EXIT.failed;
    }
  }
  const kept = recording.ok ? recording.value.claimVerdicts() : new Map();
  if (flags.add) {
    await addCitations(file, flags, kept);
    loaded = await loadChat(file, approve);
  }

  const checked = claimsIn(loaded.chat, withUncited).map((claim): CheckedClaim => ({
    claim,
    ...verdictOn(claim, kept),
  }));
  if (hasSearch(loaded.chat)) await (await withHost()).addRetrievals(file, loaded.chat, checked, flags);
  if (flags.json)
    console.log(
      JSON.stringify(
        checked.map((one) => asRecord(one, loaded, file)),
        null,
        2,
      ),
    );
  else if (checked.length > 0) console.log(checked.map(describe).join('\n'));
  else
    console.error(
      withUncited ? `${file} has no claims.` : `${file} has no citations. To check its sentences, pass --claims.`,
    );
}

/** Citations in a plan or in reasoning are listed too, though those hold no uncited claims. */
function claimsIn(chat: Chat, withUncited: boolean): Claim[] {
  return chat.messages.flatMap((message) => {
    const cited = citationsOf(chat, [message]).map((citation) => claimOfCitation(chat, citation));
    return withUncited ? [...new Set([...claimsOf(chat, message), ...cited])].sort(inReadingOrder) : cited;
  });
}

function inReadingOrder(a: Claim, b: Claim): number {
  const { passages } = a.message;
  return passages.indexOf(a.passage) - passages.indexOf(b.passage) || a.start - b.start;
}

function hasSearch({ root }: Chat): boolean {
  return [...(asObject(root.get('handlers'))?.values() ?? [])].some((spec) => valueAt(spec, ['search']) !== undefined);
}

async function addCitations(path: string, flags: Flags, kept: KeptVerdicts): Promise<void> {
  const { saveEdits } = await import('../save-edits');
  let count = 0;
  await saveEdits(path, approverFor(flags), (file) => {
    const messages = file.chat.messages.filter((message) => isOwn(file, message.path));
    count = messages.flatMap((message) => citableClaims(file, message, kept)).length;
    return messages.flatMap((message) => editsToAddCitations(file, message, kept));
  });
  const advice = count === 0 && !flags.judge ? ' With --judge, paraphrases can be cited too.' : '';
  console.error(`Added ${count} ${count === 1 ? 'citation' : 'citations'} to ${path}.${advice}`);
}

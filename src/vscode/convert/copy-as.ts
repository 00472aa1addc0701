import * as vscode from 'vscode';
import { ok, problem, type Result } from '../../common/result';
import { formatNames } from '../../convert/export';
import type { ConvertApi } from '../../convert/worker-api';
import { printPretty } from '../../json/print';
import { profileOf } from '../../profiles/target';
import type { Definitions } from '../../profiles/types';
import type { Permission } from '../../trust/types';
import { faultIn, loadChat } from '../analysis/load';
import { askToRead } from '../prompt/access';
import { scopeOf } from '../scope';
import type { Services } from '../services';
import { withWorker } from '../worker-client';
import { reportDone, reportProblem } from './report';
import { showingProgress } from './thread';

export async function copyAs(services: Services, document: vscode.TextDocument, named: unknown): Promise<void> {
  const { choice, definitions } = services.endpoints;
  const format = typeof named === 'string' ? named : await pickFormat(definitions);
  if (format === undefined) return;
  const text = await wholeText(services, document);
  if (!text.ok) return reportProblem(text);
  const job = { text: text.value, format, choice, scope: scopeOf(document.uri) };
  const outcome = await withWorker<ConvertApi, Awaited<ReturnType<ConvertApi['write']>>>(
    'convert',
    async (converter) => showingProgress(converter.write(job)),
    undefined,
    { approve: (permission: Permission) => askToRead(services, permission) },
  );
  if (!outcome?.ok) return outcome && reportProblem(outcome);
  await vscode.env.clipboard.writeText(outcome.value.text);
  reportDone(services, vscode.l10n.t('Copied.'), outcome.value.notes);
}

/** The chat with all that it shares written into it. */
async function wholeText(services: Services, document: vscode.TextDocument): Promise<Result<string>> {
  const text = document.getText();
  const loaded = await loadChat(services, document, { mayAsk: true });
  if (loaded.chat === loaded.own.chat || loaded.own.json.problems.length > 0) return ok(text);
  return loaded.problems.length > 0 ? problem('shared', faultIn(loaded)!.message) : ok(printPretty(loaded.chat.root));
}

async function pickFormat(definitions: Definitions): Promise<string | undefined> {
  const endpoints = formatNames(definitions).filter((format) => profileOf(format, definitions));
  const items: (vscode.QuickPickItem & { format?: string })[] = [
    { format: 'python', label: 'Python', description: vscode.l10n.t('a program that runs the tool loop') },
    { format: 'curl', label: 'curl', description: vscode.l10n.t('the next request, with the key as a variable') },
    { format: 'transformers', label: 'transformers', description: vscode.l10n.t('the call of apply_chat_template') },
    { format: 'jsonl', label: 'JSONL', description: vscode.l10n.t('a line of a fine-tuning set') },
    {
      format: 'markdown',
      label: 'Markdown',
      description: vscode.l10n.t('the transcript, with citations as footnotes'),
    },
    { label: vscode.l10n.t('Request body'), kind: vscode.QuickPickItemKind.Separator },
    ...endpoints.map((format) => ({ format, label: format, description: profileOf(format, definitions)!.title })),
  ];
  return (await vscode.window.showQuickPick(items, { title: vscode.l10n.t('Copy As'), matchOnDescription: true }))
    ?.format;
}

import * as vscode from 'vscode';
import { joinedFile } from '../../chat/joined';
import { pendingCalls } from '../../chat/progress';
import type { Chat } from '../../chat/types';
import { ok, problem } from '../../common/result';
import { prepareRequest } from '../../endpoints/endpoint';
import type { Json } from '../../json/value';
import type { FromRequestTab } from '../../view/protocol';
import { chatToRequest, requestView } from '../../view/request';
import type { RequestView } from '../../view/types';
import { analysisOf } from '../analysis/analysis';
import { faultIn, loadChat } from '../analysis/load';
import { isLarge, LARGE_LENGTH } from '../pages/followed-file';
import { templateAccess } from '../prompt/access';
import { promptsOf } from '../prompt/prompts';
import { chatWithout } from '../run/replacing';
import type { Services } from '../services';
import type { Tab, TabContext } from './tab';

const MAX_NAMED_CALLS = 5;

/** The request as Run would send it. Building it takes no key and no network. */
export function createRequestTab(services: Services, context: TabContext<RequestView>): Tab<FromRequestTab> {
  const { endpoints, log, runs } = services;
  const { document } = context;
  const analysis = analysisOf(services);
  let body = '';
  let latest = 0;
  let sharesLargeFile = false;
  let shown: { view: RequestView; stamp: number } | undefined;

  let shownRetry: unknown;
  /** A retry that has had no reply yet is what the next Run carries on. */
  const retry = (): Json[] | undefined => runs.stateOf(document.uri)?.replacing?.messages;

  async function build(ticket: number): Promise<RequestView> {
    const file = await loadChat(services, document);
    sharesLargeFile = file.sources.slice(1).some(({ json }) => json.text.length > LARGE_LENGTH);
    const fault = faultIn(file);
    if (fault) return problem('unusable', fault.message);
    const target = endpoints.resolve(file.chat);
    if (!target.ok) return problem('setup', target.message);
    const replaced = retry();
    const retried = replaced && chatWithout(joinedFile(file), replaced);
    const chat = retried ?? chatToRequest(file.chat);
    const obstacle = whyNoRequest(chat);
    if (obstacle) return problem('not-due', obstacle);
    const prepared = await prepareRequest(chat, target.value, { templates: templateAccess(services, document.uri) });
    if (!prepared.ok) return problem(prepared.kind, prepared.message);
    const request = prepared.value;
    // An earlier build may end after a later one, and Copy must give the body that is shown.
    if (ticket === latest) body = request.body;
    const view = requestView(request, !retried && chat !== file.chat);
    const ofRetry = vscode.l10n.t(
      'This is the request of an unfinished retry, so the turns that it replaces are left out.',
    );
    return ok(retried ? { ...view, notes: [ofRetry, ...view.notes] } : view);
  }

  function rebuild(): void {
    const ticket = ++latest;
    shownRetry = retry();
    const stamp = analysis.stampOf(document);
    build(ticket).then(
      (view) => {
        if (ticket !== latest) return;
        shown = { view, stamp };
        context.post(view);
      },
      (error: Error) => log.error(error),
    );
  }

  const listener = vscode.Disposable.from(
    endpoints.onDidChange(rebuild),
    runs.onDidUpdate(() => retry() !== shownRetry && rebuild()),
    // The template that was missing may have been downloaded or allowed.
    promptsOf(services).onDidChange(() => shown?.view.ok === false && rebuild()),
  );
  return {
    refresh() {
      if (shown?.stamp === analysis.stampOf(document)) return;
      if (!shown?.view.ok || !(sharesLargeFile || isLarge(document))) return rebuild();
      if (!shown.view.value.isStale) context.post((shown.view = ok({ ...shown.view.value, isStale: true })));
    },
    receive({ type }) {
      if (type === 'refresh') rebuild();
      else if (type === 'copy') void vscode.env.clipboard.writeText(body);
      else void vscode.commands.executeCommand('chatfile.selectEndpoint', document.uri);
    },
    dispose: () => void listener.dispose(),
  };
}

function whyNoRequest(chat: Chat): string | undefined {
  if (chat.messages.length === 0) return vscode.l10n.t('The chat has no messages, so there is nothing to send.');
  const names = new Set(pendingCalls(chat).map(({ name }) => name));
  if (names.size === 0) return undefined;
  return vscode.l10n.t(
    'The next request will hold results that do not exist yet. Step answers the pending calls ({0}), and the request then shows here.',
    [...names].slice(0, MAX_NAMED_CALLS).join(', '),
  );
}

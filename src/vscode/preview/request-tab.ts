import * as vscode from 'vscode';
import { ok, problem } from '../../common/result';
import { prepareRequest } from '../../endpoints/endpoint';
import type { FromRequestTab } from '../../view/protocol';
import { chatToRequest, requestView } from '../../view/request';
import type { RequestView } from '../../view/types';
import { analysisOf } from '../analysis/analysis';
import { faultIn, loadChat } from '../analysis/load';
import { isLarge, LARGE_LENGTH } from '../pages/followed-file';
import { templateAccess } from '../prompt/access';
import type { Services } from '../services';
import type { Tab, TabContext } from './tab';

/** The request as Run would send it. Building it takes no key and no network. */
export function createRequestTab(services: Services, context: TabContext<RequestView>): Tab<FromRequestTab> {
  const { endpoints, log } = services;
  const { document } = context;
  const analysis = analysisOf(services);
  let body = '';
  let latest = 0;
  let sharesLargeFile = false;
  let shown: { view: RequestView; stamp: number } | undefined;

  async function build(): Promise<RequestView> {
    const file = await loadChat(services, document);
    sharesLargeFile = file.sources.slice(1).some(({ json }) => json.text.length > LARGE_LENGTH);
    const fault = faultIn(file);
    if (fault) return problem('unusable', fault.message);
    const target = endpoints.resolve(file.chat);
    if (!target.ok) return problem('setup', target.message);
    const chat = chatToRequest(file.chat);
    const prepared = await prepareRequest(chat, target.value, { templates: templateAccess(services, document.uri) });
    if (!prepared.ok) return problem(prepared.kind, prepared.message);
    const request = prepared.value;
    body = request.body;
    return ok(requestView(request, chat !== file.chat));
  }

  function rebuild(): void {
    const ticket = ++latest;
    const stamp = analysis.stampOf(document);
    build().then(
      (view) => {
        if (ticket !== latest) return;
        shown = { view, stamp };
        context.post(view);
      },
      (error: Error) => log.error(error),
    );
  }

  const listener = endpoints.onDidChange(rebuild);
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

import * as vscode from 'vscode';
import type { PromptAction } from '../../view/prompt/types';
import { notify } from '../notify';
import type { Services } from '../services';
import { download, loadWhatIsNamed } from './load';
import { promptsOf } from './prompts';
import { selectTemplate, setTemplate } from './select-template';
import { countWithServer, verifyWithServer } from './server';

/** What the tab's buttons and the palette's commands do. */
export async function act(services: Services, document: vscode.TextDocument, action: PromptAction): Promise<unknown> {
  const prompts = promptsOf(services);
  const { template, problem } = (await prompts.current(document)).summary;
  switch (action) {
    case 'copy-text':
    case 'copy-ids': {
      const contents = await prompts.api.promptContents(document.uri.toString());
      if (!contents) return void notify('Warning', problem?.message ?? vscode.l10n.t('There is no prompt to copy.'));
      return vscode.env.clipboard.writeText(action === 'copy-text' ? contents.text : `[${contents.ids?.join(', ')}]`);
    }
    case 'load':
      return loadWhatIsNamed(services, document);
    case 'load-own-template':
      // The file changes only once the template is here, so that a gated model leaves the prompt on show.
      return (
        template?.ownModel &&
        (await download(services, template.ownModel, false)) &&
        setTemplate(document, template.ownModel)
      );
    case 'select-template':
      return selectTemplate(services, document);
    case 'open-template': {
      const line = Math.max(0, (problem?.line ?? 1) - 1);
      const options = { selection: new vscode.Range(line, 0, line, 0), viewColumn: vscode.ViewColumn.One };
      return template?.file && vscode.window.showTextDocument(vscode.Uri.file(template.file), options);
    }
    case 'verify':
      return verifyWithServer(services, document);
    case 'count-with-server':
      return countWithServer(services, document);
  }
}

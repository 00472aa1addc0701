import * as vscode from 'vscode';
import { ownEdits } from '../../chat/edit';
import { joinedFile } from '../../chat/joined';
import type { LoadedChat } from '../../chat/loaded';
import type { ChatFile } from '../../chat/read';
import { whyUnusable } from '../../chat/usable';
import { fileAccess } from '../../language/open-chats';
import { ChatLoader } from '../../load/loader';
import type { Approve } from '../../trust/types';
import { chatFileOf, fileNameOf } from '../chat-document';
import type { ChatEdit } from '../edit';
import { askToRead, mayRead, unsavedFiles } from '../prompt/access';
import { pathOf, scopeOf } from '../scope';
import type { Services } from '../services';
import { analysisOf } from './analysis';
import { uriOf } from './locations';

// A command that runs or edits a chat needs the chat itself, and not an answer about it, so it is loaded on the host.

const loader = new ChatLoader();

/**
 * The chat with its `extends` and `$file` followed, unsaved changes included. Only a command of the user's sets `mayAsk`,
 * which opens a dialog for a file that needs approval. Work that the user did not ask for sets `maxLength`, so that a
 * longer shared file is left `unreadable` and does not hold up the host.
 */
export function loadChat(
  services: Services,
  source: vscode.TextDocument | { uri: vscode.Uri; text: string },
  { mayAsk = false, maxLength = Infinity } = {},
): Promise<LoadedChat> {
  const approve: Approve = async (permission) => {
    if (mayRead(services, permission)) return true;
    const isAllowed = mayAsk && (await askToRead(services, permission));
    if (isAllowed) analysisOf(services).revise();
    return isAllowed;
  };
  const [own, unsaved] = 'text' in source ? [source.text, unsavedFiles()] : [chatFileOf(source), unsavedFiles(source)];
  const access = fileAccess({ scope: scopeOf(source.uri), unsaved }, approve);
  const read = async (file: string): Promise<string> => {
    const text = await access.read(file);
    if (text.length > maxLength) throw new Error('it is too long to read unasked');
    return text;
  };
  return loader.load(pathOf(source.uri), own, { ...access, read });
}

/** The `joinedFile` of the chat with a newer version of its own file, and the shared files as they were. */
export function joinedWith(loaded: LoadedChat, own: ChatFile): ChatFile {
  const sharesNothing = loaded.chat === loaded.own.chat;
  if (sharesNothing) return own;
  return joinedFile(own === loaded.own ? loaded : loaded.withTexts(new Map([[loaded.path, own.json.text]])));
}

/** For an edit that must see what the chat inherits. It is given the joined file, and may change only the own text. */
export function editOwn(loaded: LoadedChat, edit: ChatEdit): ChatEdit {
  return (own) => ownEdits(own, edit(joinedWith(loaded, own)));
}

/** What keeps the chat from being used, and where. `uri` is set if that is in a shared file. */
export function faultIn(
  loaded: LoadedChat,
  whyUnfit?: Parameters<typeof whyUnusable>[1],
): { message: string; uri: vscode.Uri | undefined; position: vscode.Position } | undefined {
  const fault = whyUnusable(loaded, whyUnfit);
  if (!fault) return undefined;
  const { file, line, column } = fault;
  const uri = file === loaded.path ? undefined : uriOf(file);
  const message = vscode.l10n.t('Line {0}, column {1}: {2}', line, column, fault.message);
  const position = new vscode.Position(line - 1, column - 1);
  return { message: uri ? `${fileNameOf(uri)}: ${message}` : message, uri, position };
}

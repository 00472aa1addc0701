import type { Chat } from '../../chat/types';
import { loadTemplate } from './load';
import type { TemplateAccess } from './types';

/** Whether the chat names a template that reads `documents`. Uses no network; a guess is no template in hand. */
export async function templateReadsDocuments(chat: Chat, access: TemplateAccess): Promise<boolean> {
  const loaded = await loadTemplate(chat, { ...access, hub: undefined, server: undefined });
  return loaded.ok && !loaded.isGuess && loaded.template.ok && loaded.template.variables.has('documents');
}

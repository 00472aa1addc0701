import type { Chat } from '../../chat/types';
import type { TemplateFacts } from '../../outgoing/outgoing';
import { FORMAT_TRAITS } from '../output/formats';
import { loadTemplate } from './load';
import type { TemplateAccess } from './types';

/**
 * What a chat request needs to know of the template that the chat names. It uses no network, and a guessed template
 * does not count.
 */
export async function templateFacts(chat: Chat, access: TemplateAccess): Promise<TemplateFacts> {
  const loaded = await loadTemplate(chat, { ...access, hub: undefined, server: undefined });
  if (!loaded.ok || loaded.isGuess || !loaded.template.ok) return {};
  return {
    readsDocuments: loaded.template.variables.has('documents'),
    keepsTags: FORMAT_TRAITS[loaded.format].citesNatively,
  };
}

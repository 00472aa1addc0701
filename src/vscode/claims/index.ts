import type { Services } from '../services';

/** Each command takes a chat and the pointer of one of its answers. Without a pointer, it means the last answer. */
export function registerClaims(services: Services): void {
  for (const name of ['judgeAnswer', 'addCitations', 'checkRetrieval'] as const) {
    services.chatCommand(`chatfile.${name}`, async (chat, pointer?: unknown) =>
      (await import('./commands')).runOnAnswer(services, name, chat, typeof pointer === 'string' ? pointer : undefined),
    );
  }
}

import type { Services } from '../services';
import { keepScratchesIn } from './chat-names';
import { keepCopiesIn } from './example-copies';

export function registerFiles({ command, context }: Services): void {
  keepScratchesIn(context);
  const copies = keepCopiesIn(context);
  command('chatfile.newChatFile', async (folder?: unknown) => (await import('./new-chat')).newChatFile(folder));
  command('chatfile.openExample', async (wanted?: unknown) =>
    (await import('./open-example')).openExample(context, copies.fsPath, wanted),
  );
}

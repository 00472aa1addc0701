import type { ChatFile } from '../chat/read';
import { whyNotAChat, type PlacedProblem } from '../chat/usable';

/** Under native grounding a template gets what transformers would give it, even a role of its own, such as `ipython`. */
export function whyNotRenderable(file: ChatFile): PlacedProblem | undefined {
  const { chat } = file;
  if (chat.grounding !== 'native') return whyNotAChat(file);
  const messages = chat.messages.filter(({ role, raw }) => role ?? typeof raw.get('role') !== 'string');
  return whyNotAChat({ ...file, chat: { ...chat, messages } });
}

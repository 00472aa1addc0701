import { finalAnswer } from '../chat/progress';
import { chatBefore } from '../chat/read';
import type { Chat } from '../chat/types';
import type { ModelRequest } from '../endpoints/protocol';
import { showRequest } from '../endpoints/show-request';
import { head } from './clip';
import type { ShownRequest } from './types';

/** Laying out more than this would stall the page at each keystroke. */
const MAX_SHOWN = 300_000;

/** A finished chat has no next request, so the one to show is that which its answer replies to. */
export function chatToRequest(chat: Chat): Chat {
  const answer = finalAnswer(chat);
  return answer ? chatBefore(chat, answer.index) : chat;
}

export function requestView(request: ModelRequest, isPast: boolean): ShownRequest {
  const { text, added } = showRequest(request);
  const body = head(text, MAX_SHOWN);
  return {
    url: request.url,
    body,
    added: added.filter(({ start }) => start < body.length),
    notes: request.notes,
    omitted: text.length - body.length,
    isPast,
  };
}

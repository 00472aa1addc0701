import { applyChange, type ChatChange } from '../chat/change';
import type { Chat } from '../chat/types';
import type { RunEvent } from './types';

/** The chat as a run has it, which changes only through events that listeners see too. */
export class RunState {
  requests = 0;

  constructor(public chat: Chat) {}

  change(change: ChatChange): RunEvent {
    const basis = this.chat;
    this.chat = applyChange(basis, change);
    return { type: 'change', change, basis, chat: this.chat };
  }
}

import * as vscode from 'vscode';
import type { RunEvent } from '../../run/types';
import type { PartialReply, RunState } from './types';

/** Brings the state up to date with an event of the loop. */
export function track(state: RunState, event: RunEvent): void {
  const partial = (): PartialReply => (state.partial ??= { reasoning: '', plan: '', content: '', calls: [] });
  state.waiting = undefined;
  switch (event.type) {
    case 'text':
      partial()[event.kind] += event.text;
      break;
    case 'call-fragment': {
      const { calls } = partial();
      calls[event.index] = { name: event.name, arguments: (calls[event.index]?.arguments ?? '') + event.arguments };
      break;
    }
    case 'change':
      state.partial = undefined;
      break;
    case 'note':
      if (!state.notes.includes(event.message)) state.notes.push(event.message);
      break;
    case 'retry':
      state.waiting = vscode.l10n.t('Trying again in {0} s: {1}', Math.ceil(event.delayMs / 1000), event.reason);
      break;
    case 'call-started':
      state.calls.set(event.call.ordinal, {});
      break;
    case 'call-finished':
      state.calls.set(event.call.ordinal, { ms: event.ms });
      break;
    case 'end':
      state.running = false;
      state.outcome = event.outcome;
      state.question = undefined;
      state.messagesAtEnd = event.chat.messages.length;
      for (const [ordinal, { ms }] of state.calls) if (ms === undefined) state.calls.delete(ordinal);
  }
}

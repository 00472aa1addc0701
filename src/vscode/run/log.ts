import type * as vscode from 'vscode';
import { describePending } from '../../run/pending';
import type { RunEvent } from '../../run/types';
import { visible } from '../../trust/permission';
import { fileNameOf } from '../chat-document';
import type { RunState } from './types';

/** Logs each request, retry and call of one run with its timing. Bodies, arguments and results stay out of it. */
export function runLogger(log: vscode.LogOutputChannel, state: RunState): (event: RunEvent) => void {
  const write = (level: 'info' | 'warn' | 'error', text: string): void =>
    log[level](visible(`${fileNameOf(state.uri)}: ${text}`));
  const since = (time: number): string => `${Math.round(performance.now() - time)} ms`;
  const began = performance.now();
  let request: { sent: number; firstText?: string } | undefined;
  return (event) => {
    switch (event.type) {
      case 'request':
        request = { sent: performance.now() };
        // Some gateways take their key in the query.
        return write('info', `request to ${event.url.split('?')[0]}, ${Buffer.byteLength(event.body)} bytes`);
      case 'retry':
        return write('warn', `retry ${event.attempt} in ${Math.round(event.delayMs)} ms: ${event.reason}`);
      case 'text':
      case 'call-fragment':
        if (request) request.firstText ??= since(request.sent);
        return;
      case 'change':
        if (request) write('info', `reply in ${since(request.sent)}, first text after ${request.firstText ?? 'that'}`);
        request = undefined;
        return;
      case 'note':
        return write('info', event.message);
      case 'call-started':
        return write('info', `call to ${event.call.name} started`);
      case 'call-finished':
        return write('info', `call to ${event.call.name} finished in ${Math.round(event.ms)} ms`);
      case 'end': {
        const { outcome } = event;
        if (outcome.status === 'pending') for (const call of outcome.calls) write('info', describePending(call));
        if (outcome.status !== 'failed') return write('info', `${outcome.status} after ${since(began)}`);
        const { kind, message } = outcome.failure;
        return write(kind === 'stopped' ? 'info' : 'error', `ended after ${since(began)}: ${message}`);
      }
    }
  };
}

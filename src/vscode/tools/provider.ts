import type * as vscode from 'vscode';
import { createHandlers, type OpenHandlers } from '../../handlers/create';
import { memoize } from '../../common/memo';
import { askingOnce } from '../../trust/permission';
import type { ToolProvider } from '../run/types';
import type { Services } from '../services';
import { approve } from './approvals';
import { setupFor } from './setup';

/** How long processes stay warm after the last run in their folder. */
const IDLE_MS = 5 * 60_000;

interface Shared {
  handlers: OpenHandlers;
  runs: number;
  idleTimer?: NodeJS.Timeout;
}

const openIn = memoize(({ context }: Services) => {
  const open = new Map<string, Shared>();
  context.subscriptions.push({ dispose: () => open.forEach(({ handlers }) => void handlers.dispose()) });
  return open;
});

export function toolsFor(
  services: Services,
  document: vscode.TextDocument,
): Awaited<ReturnType<ToolProvider>> & { handlers: OpenHandlers } {
  const open = openIn(services);
  const setup = setupFor(services, document.uri);
  // A new endpoint or workspace folder changes what a handler may see, so it gets new processes.
  const key = JSON.stringify([setup.scope, setup.keyVariables]);
  const shared = open.get(key) ?? { handlers: createHandlers(setup), runs: 0 };
  open.set(key, shared);
  clearTimeout(shared.idleTimer);
  shared.runs++;
  return {
    handlers: shared.handlers,
    // "Once" lasts for this run.
    approve: askingOnce((permission) => approve(services, permission)),
    dispose() {
      if (--shared.runs > 0) return;
      shared.idleTimer = setTimeout(() => {
        open.delete(key);
        void shared.handlers.dispose();
      }, IDLE_MS).unref();
    },
  };
}

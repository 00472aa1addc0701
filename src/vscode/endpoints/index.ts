import { requireTrust } from '../restricted';
import type { Services } from '../services';

export function registerEndpoints(services: Services): void {
  const { command } = services;
  command('chatfile.selectEndpoint', async (file?: unknown) =>
    (await import('./select')).selectEndpoint(services, file),
  );
  command('chatfile.useEmbeddedModel', async (file?: unknown) =>
    (await import('./select')).useEmbeddedModel(services, file),
  );
  command('chatfile.setApiKey', async (file?: unknown) => (await import('./key-prompts')).setApiKey(services, file));
  command('chatfile.forgetApiKey', async () => (await import('./key-prompts')).forgetApiKey(services));
  command(
    'chatfile.findLocalServers',
    async (file?: unknown, candidates?: string[]) =>
      requireTrust() && (await import('./local-servers')).findLocalServers(services, file, candidates),
  );
}

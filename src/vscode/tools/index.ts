import type { Services } from '../services';

export function registerTools(services: Services): void {
  services.chatCommand('chatfile.importMcpTools', async (document) =>
    (await import('./import-mcp')).importMcpTools(services, document),
  );
  services.chatCommand('chatfile.updateTools', async (document) =>
    (await import('./update-tools')).updateTools(services, document),
  );
  services.command('chatfile.forgetApprovals', async () => (await import('./approvals')).forgetApprovals(services));
}

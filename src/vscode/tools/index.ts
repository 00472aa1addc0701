import type { Services } from '../services';

export function registerTools(services: Services): void {
  services.runs.tools = async (document) => (await import('./provider')).toolsFor(services, document);
  services.chatCommand('chatfile.importMcpTools', async (document) =>
    (await import('./import-mcp')).importMcpTools(services, document),
  );
  services.command('chatfile.forgetApprovals', async () => (await import('./approvals')).forgetApprovals(services));
}

import type { Services } from '../services';

export function registerTools(services: Services): void {
  services.runs.tools = async (document) => (await import('./provider')).toolsFor(services, document);
  services.endpoints.provided.set('vscode', {
    connect: async (chat) => (await import('./language-model')).connectLanguageModel(chat),
    listModels: async () => (await import('./language-model')).listLanguageModels(),
  });
  services.command('chatfile.importMcpTools', async (argument?: unknown) =>
    (await import('./import-mcp')).importMcpTools(services, argument),
  );
  services.command('chatfile.forgetApprovals', async () => (await import('./approvals')).forgetApprovals(services));
}

import * as vscode from 'vscode';
import type { TestHost } from '../../testing/test-file';
import { templateAccessForRun } from '../prompt/access';
import type { Services } from '../services';

/** Enough to keep a provider busy, and few enough for a local server. */
export const JOBS = 4;

export async function testHost(services: Services, uri: vscode.Uri): Promise<TestHost & { dispose?: () => unknown }> {
  const { runs, endpoints } = services;
  return {
    ...(await runs.tools(await vscode.workspace.openTextDocument(uri))),
    setup: { choice: endpoints.choice, templates: await templateAccessForRun(services, uri) },
    connect: (target, options) => endpoints.connectTo(target, options),
  };
}

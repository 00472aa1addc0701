import type * as vscode from 'vscode';
import { registerCapture } from './capture';
import { registerChatOnScreen } from './chat-on-screen';
import { registerClaims } from './claims';
import { registerConvert } from './convert';
import { registerDocuments } from './documents';
import { registerEndpoints } from './endpoints';
import { registerFiles } from './files';
import { registerLanguage } from './language';
import { registerMoves } from './moves';
import { registerPanel } from './panel';
import { registerPreview } from './preview';
import { registerPrompt } from './prompt';
import { registerRun } from './run';
import { createServices, type Services } from './services';
import { registerTesting } from './testing';
import { registerTools } from './tools';

const features = [
  registerChatOnScreen,
  registerLanguage,
  registerRun,
  registerEndpoints,
  registerFiles,
  registerMoves,
  registerTools,
  registerPreview,
  registerPanel,
  registerPrompt,
  registerDocuments,
  registerClaims,
  registerTesting,
  registerConvert,
  registerCapture,
];

/** Only wiring happens here. Each feature loads its code with `import()` when it is first used. */
export function activate(context: vscode.ExtensionContext): { services: Services } | undefined {
  const services = createServices(context);
  for (const register of features) register(services);
  // Other extensions can read what this returns, and the services lead to the user's keys.
  return process.env.CHATFILE_EDITOR_TEST ? { services } : undefined;
}

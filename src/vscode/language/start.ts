import type { Services } from '../services';
import { registerCompletion } from './completion';
import { registerDiagnostics } from './diagnostics';
import { registerFixes } from './fixes';
import { registerFormatting } from './formatting';
import { registerHover } from './hover';
import { registerNavigation } from './navigation';
import { Language } from './threads';

const features = [
  registerDiagnostics,
  registerFixes,
  registerCompletion,
  registerHover,
  registerNavigation,
  registerFormatting,
];

export function startLanguage(services: Services): Language {
  const language = new Language(services);
  services.context.subscriptions.push(...features.flatMap((register) => register(language)), language);
  return language;
}

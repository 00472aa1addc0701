import { analysisOf, type Analysis } from '../analysis/analysis';
import type { Services } from '../services';
import { registerCompletion } from './completion';
import { registerDiagnostics } from './diagnostics';
import { registerExtract } from './extract';
import { registerFormatting } from './formatting';
import { registerHover } from './hover';
import { registerNavigation } from './navigation';

const features = [
  registerDiagnostics,
  registerExtract,
  registerCompletion,
  registerHover,
  registerNavigation,
  registerFormatting,
];

export function startLanguage(services: Services): Analysis {
  const analysis = analysisOf(services);
  services.context.subscriptions.push(...features.flatMap((register) => register(analysis)));
  return analysis;
}

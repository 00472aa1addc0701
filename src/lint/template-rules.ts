import { controlTokenInContent } from './rules/control-token-in-content';
import { droppedByTemplate } from './rules/dropped-by-template';
import { misnumberedResults } from './rules/misnumbered-results';
import { overContextLength } from './rules/over-context-length';
import { resultNotAnObject } from './rules/result-not-an-object';
import { templateError } from './rules/template-error';
import { templateUnavailable } from './rules/template-unavailable';
import type { FileRule } from './types';

/** What the template does to a chat. */
export const TEMPLATE_RULES: readonly FileRule[] = [
  controlTokenInContent,
  droppedByTemplate,
  misnumberedResults,
  overContextLength,
  resultNotAnObject,
  templateError,
  templateUnavailable,
];

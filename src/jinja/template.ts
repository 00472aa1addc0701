import type { Template, TemplateFailure } from './types';

export function compileTemplate(source: string): Template | TemplateFailure {
  return { ok: false, kind: 'unsupported', message: `No evaluator yet for ${source.length} characters.`, line: 1 };
}

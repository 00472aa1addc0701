import { question } from '../examples';
import { promptFacts } from '../prompt-facts';
import type { FileRule, Finding } from '../types';

const NEXT_STEPS: Record<string, string> = {
  'not-loaded': ' Run "Chatfile: Load Template and Tokenizer", or chatfile render, to check the prompt too.',
  'not-approved': ' Run "Chatfile: Load Template and Tokenizer", or pass --trust, to check the prompt too.',
};

export const templateUnavailable: FileRule = {
  id: 'template-unavailable',
  severity: 'error',
  summary: 'The template or tokenizer cannot be read.',
  explanation:
    'The path is missing, the name is unknown, or the file is damaged. Checking never downloads and never asks, so ' +
    'an `hf:` model that is not in the cache, or a path that needs approval, only gets a note.',
  example: { template: 'mistral-v4', messages: [question] },
  async check(context) {
    const { path, problem, loaded } = await promptFacts(context);
    const fault = problem ?? loaded?.tokenizerProblem;
    if (!fault) return [];
    const next = NEXT_STEPS[fault.kind];
    const severity: Finding['severity'] = next ? 'info' : problem ? undefined : 'warning';
    return [{ path: fault.key ? [fault.key] : path, message: fault.message + (next ?? ''), severity }];
  },
};

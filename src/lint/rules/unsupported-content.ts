import type { Role } from '../../chat/types';
import { valueAt } from '../../json/path';
import { asString } from '../../json/value';
import { adjustmentsIn } from '../adjustments';
import { answer, question } from '../examples';
import { formatVersion } from '../mistral';
import type { Finding, LintContext, Rule } from '../types';

/** The first version of the format that takes each kind of part. */
const SINCE: Record<Exclude<Role, 'developer'>, Partial<Record<string, number>>> = {
  system: { thinking: 7 },
  user: { image: 3 },
  assistant: { thinking: 11 },
  tool: { image: 15, thinking: 15 },
};

export const unsupportedContent: Rule = {
  id: 'unsupported-content',
  severity: 'warning',
  summary: 'The provider or model does not take this kind of part, or not in this role.',
  explanation:
    'Chatfile leaves out a part that the endpoint cannot take, such as an image on the web for Ollama, and the model ' +
    "then answers without it. For Mistral's models, images belong in user messages. An assistant's `thinking` parts need the v11 format or later (Small 3.2, " +
    "Magistral), and a result with parts other than text needs v15. The format is judged from the model's name.",
  example: {
    endpoint: 'mistral',
    model: 'mistral-large-2411',
    messages: [question, answer([{ type: 'thinking', thinking: 'Hm.' }]), question],
  },
  *check(context) {
    if (!context.limits?.mistralHistory) {
      yield* leftOutParts(context);
      return;
    }
    for (const { role, content, path } of context.chat.messages) {
      if (!role || !Array.isArray(content)) continue;
      const version = formatVersion(context) ?? Infinity;
      for (const [i, part] of content.entries()) {
        const type = asString(valueAt(part, ['type'])) ?? '';
        const kind = /^(?:image|image_url|thinking)$/.test(type) ? type.replace('_url', '') : undefined;
        const since = kind && role !== 'developer' ? (SINCE[role][kind] ?? 'never') : 0;
        if (since !== 'never' && version >= since) continue;
        const advice = since === 'never' ? 'Remove it.' : 'Remove it, or use a newer model.';
        yield {
          path: [...path, 'content', i, 'type'],
          severity: since === 'never' ? 'error' : undefined,
          message: `This Mistral model refuses a part of type "${type}" in the role "${role}". ${advice}`,
        };
      }
    }
  },
};

function* leftOutParts(context: LintContext): Iterable<Finding> {
  if (!context.chat.messages.some(({ content }) => Array.isArray(content))) return;
  for (const adjustment of adjustmentsIn(context)) {
    const { path } = adjustment;
    const isPart = path.length === 4 && path[2] === 'content';
    if (adjustment.kind === 'content' && isPart && adjustment.message.includes('was left out'))
      yield { path, message: `The request differs from the file here. ${adjustment.message}` };
  }
}

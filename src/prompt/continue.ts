import type { Rendered, TemplateFailure } from '../jinja/types';
import { valueAt, withValueAt, type Path } from '../json/path';
import { asString, type Json } from '../json/value';

/** transformers' own mark, so that a template that changes the text fails or not just as it does there. */
const MARK = 'CONTINUE_FINAL_MESSAGE_TAG ';

/** `continue_final_message`: renders with a mark at the end of the last message's `field`, and cuts there. */
export function renderContinuing(
  messages: Json[],
  field: string,
  render: (messages: Json) => Rendered | TemplateFailure,
): Rendered | TemplateFailure {
  const fieldPath = [messages.length - 1, field];
  const parts = valueAt(messages, fieldPath);
  const path: Path = Array.isArray(parts)
    ? [...fieldPath, parts.findLastIndex((part) => valueAt(part, ['text']) !== undefined), 'text']
    : fieldPath;
  const text = asString(valueAt(messages, path));
  if (text === undefined)
    return refusal(`continue_final_message is set but the final message has no "${field}" to continue!`);

  const rendered = render(withValueAt(messages, path, text + MARK));
  if (!rendered.ok) return rendered;
  const at = rendered.text.lastIndexOf(MARK.trim());
  if (at < 0 || !rendered.text.includes(text.trim())) {
    return refusal(
      'continue_final_message is set but the final message does not appear in the chat after applying the chat template!',
    );
  }
  // A template that trimmed the mark's space would have trimmed the message's own too.
  const end = rendered.text.startsWith(MARK, at) ? at : rendered.text.slice(0, at).trimEnd().length;
  const spans = rendered.spans
    .filter(({ start }) => start < end)
    .map((span) => ({ ...span, end: Math.min(span.end, end) }));
  return { ok: true, text: rendered.text.slice(0, end), spans };
}

/** What transformers refuses before the template runs. */
export function refusal(message: string): TemplateFailure {
  return { ok: false, kind: 'runtime', message, line: 0 };
}

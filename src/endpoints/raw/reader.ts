import { valueAt } from '../../json/path';
import { asArray } from '../../json/value';
import { DOCUMENT_TOOL } from '../../prompt/built-in/names';
import type { OutputFormat } from '../../prompt/output/formats';
import { OutputReader, type OutputEvent } from '../../prompt/output/reader';
import type { Prompt } from '../../prompt/render';
import type { ReplyDraft } from '../draft';
import type { PayloadReader } from '../protocol';
import { listOf, MODEL_FAILED } from '../wire';

interface Completion {
  model?: unknown;
  usage?: { prompt_tokens?: unknown; completion_tokens?: unknown } | null;
  choices?: { index?: unknown; text?: unknown; finish_reason?: unknown }[] | null;
  /** These five are llama.cpp's own form, which it uses when the base URL does not end in /v1. */
  content?: unknown;
  stop?: unknown;
  stop_type?: unknown;
  tokens_evaluated?: unknown;
  tokens_predicted?: unknown;
}

export function readRawCompletion(draft: ReplyDraft, format: OutputFormat, prompt: Prompt): PayloadReader {
  const takesText = (tool: string, parameter: string): boolean => {
    const { parameters } = prompt.input.outgoing?.tools.find(({ name }) => name === tool) ?? {};
    const schema = valueAt(parameters, ['properties', parameter]);
    const types = [schema, ...(asArray(valueAt(schema, ['anyOf'])) ?? [])].flatMap((each) => valueAt(each, ['type']));
    return schema === undefined || types.includes('string');
  };
  const output = new OutputReader(format, prompt.text, prompt.continues, takesText);
  const take = (events: OutputEvent[]): void => {
    for (const each of events) {
      if (each.type === 'text') draft.addText(each.kind, each.text);
      // Command A sometimes asks for the documents again. That is no tool of the user's.
      else if (each.call.name !== DOCUMENT_TOOL) draft.addToCall(draft.openCall(), each.call);
    }
  };
  return (payload: Completion) => {
    const { usage } = payload;
    draft.setModel(payload.model);
    draft.setUsage(
      usage?.prompt_tokens ?? payload.tokens_evaluated,
      usage?.completion_tokens ?? payload.tokens_predicted,
    );
    const choice = listOf(payload.choices).find(({ index }) => !index);
    const text = choice?.text ?? payload.content;
    if (typeof text === 'string') take(output.push(text));
    const reason = choice?.finish_reason ?? (payload.stop === true && (payload.stop_type ?? 'stop'));
    if (!reason || draft.finish) return;
    take(output.end());
    const wantsOnlyDocuments = output.calls.length > 0 && output.calls.every((call) => call.name === DOCUMENT_TOOL);
    if (reason === 'error' || reason === 'abort') draft.error = MODEL_FAILED;
    else if (wantsOnlyDocuments && !output.prose.content)
      draft.error = 'the model asked for the documents again and gave no answer';
    else draft.finish = reason === 'length' || reason === 'limit' ? 'length' : 'stop';
  };
}

import { printSpaced } from '../../json/print';
import type { OutgoingCall, Piece } from '../../outgoing/types';
import type { OutputFormat } from './formats';

/**
 * Calls as a model of this format writes them, for a template that prints no `tool_calls`. A model that cannot see
 * its own call takes the result for the user's words, and calls again.
 */
export function callsAsText(calls: readonly OutgoingCall[], format: OutputFormat): Piece[] {
  return calls.map(({ source: { path }, name, arguments: args }, i) => {
    const before = i > 0 && format !== 'mistral' ? '\n' : '';
    if (format === 'mistral') return { text: `[TOOL_CALLS]${printSpaced([{ name, arguments: args }])}`, path };
    const text =
      format === 'cohere'
        ? `<|START_ACTION|>${printSpaced([{ tool_name: name, parameters: args }])}<|END_ACTION|>`
        : `<tool_call>\n${printSpaced({ name, arguments: args })}\n</tool_call>`;
    return { text: before + text, path };
  });
}

import { callOpener, markersOf, type OutputFormat } from './formats';
import { OutputReader } from './reader';

/** A completion has no `tool_choice`. What forces a call is to begin the model's turn with one. */
export function forcingText(format: OutputFormat, prompt: string): string {
  const opener = callOpener(format);
  if (opener === undefined) return '';
  const closer = [...markersOf(format).keys()].findLast((marker) => /think/i.test(marker))!;
  return (new OutputReader(format, prompt).isThinking ? closer : '') + opener + (format === 'hermes' ? '\n' : '');
}

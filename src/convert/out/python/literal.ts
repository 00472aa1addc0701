import { printPretty } from '../../../json/print';
import type { JsonLike } from '../../../json/value';

const WORDS: Record<string, string> = { true: 'True', false: 'False', null: 'None' };

/** Every escape that JSON writes means the same in Python, so only its three words differ. */
export function pythonLiteral(value: JsonLike): string {
  return printPretty(value, { indent: '    ' }).replace(
    /"[^"\\]*(?:\\.[^"\\]*)*"|(true|false|null)/gs,
    (text, word?: string) => (word ? WORDS[word]! : text),
  );
}

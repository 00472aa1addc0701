import { execa } from 'execa';
import { pythonWith } from '../support/cache';

export function mistralPython() {
  return pythonWith('mistral-common[sentencepiece]==1.11.7');
}

/** mistral-common's reason for refusing each record of a .jsonl file, or '' where it accepts one. */
export async function validateWithMistral(file, version, mode = 'serving') {
  const script = 'test/conformance/mistral_validator.py';
  const { stdout } = await execa(await mistralPython(), [script, mode, version, file], { stripFinalNewline: false });
  return stdout.split(/\r?\n/).slice(0, -1);
}

import { execa } from 'execa';
import { pythonWith } from '../support/cache';

const NOW = '2026-03-07T09:05:04.012';

/** What the oracle's `strftime_now` prints, in local time. */
export const FROZEN_NOW = new Date(NOW);

/** A Python with transformers, and so with tokenizers, but without PyTorch. */
export function transformersPython() {
  return pythonWith('transformers==5.17.0', 'jinja2==3.1.6');
}

/**
 * Each job is `{ template, variables }`: a template's source, and the arguments of `apply_chat_template` as JSON text.
 * Each result is `{ text }`, with the median `ms` of any timed rounds, or `{ error, message }`, naming Python's class.
 */
export async function renderWithTransformers(jobs, timedRounds = 0) {
  const texts = [...new Set(jobs.flatMap((job) => [job.template, job.variables]))];
  const numbers = new Map(texts.map((text, i) => [text, i]));
  const pairs = jobs.map((job) => [numbers.get(job.template), numbers.get(job.variables)]);
  const { stdout } = await execa(await transformersPython(), ['test/conformance/transformers_oracle.py'], {
    input: JSON.stringify({ now: NOW, timedRounds, texts, jobs: pairs }),
    maxBuffer: 2 ** 29 - 24,
  });
  return JSON.parse(stdout);
}

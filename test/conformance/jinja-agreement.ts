import { compileTemplate } from '../../src/jinja/template';
import { parseValue } from '../../src/json/parse';
import { renderChecked } from '../support/jinja';
import { FROZEN_NOW, renderWithTransformers } from './transformers';

/** What transformers passes to a template when its caller says nothing. */
const DEFAULTS = { messages: [], tools: null, documents: null, add_generation_prompt: false };

function remembering(compute) {
  const results = new Map();
  return (key) => results.get(key) ?? results.set(key, compute(key)).get(key);
}

function verdictOn(ours, theirs) {
  if (ours.ok) return ours.text === theirs.text ? 'exact' : 'different';
  if (ours.kind === 'unsupported') return 'unsupported';
  if (theirs.error === undefined) return 'different';
  const agrees = {
    raised: theirs.error === 'TemplateError' && ours.message === theirs.message,
    runtime: ours.message.startsWith(`${theirs.error}:`),
    syntax: /Syntax|Assertion/.test(theirs.error),
    budget: /Overflow|Recursion|Memory/.test(theirs.error),
  }[ours.kind];
  return agrees ? 'same error' : 'other error';
}

/** Renders each `{ template, variables }` here and in Python, checks our spans, and groups the jobs by verdict. */
export async function compareWithTransformers(jobs) {
  const expected = await renderWithTransformers(jobs);
  const compile = remembering(compileTemplate);
  const parse = remembering((text) => new Map([...Object.entries(DEFAULTS), ...parseValue(text)]));
  const verdicts = { exact: [], 'same error': [], 'other error': [], unsupported: [], different: [] };
  let spans = 0;
  for (const [i, { name, template, variables }] of jobs.entries()) {
    let ours;
    try {
      ours = renderChecked(compile(template), parse(variables), FROZEN_NOW);
    } catch (cause) {
      throw new Error(`${name ?? template}: ${cause.message}`, { cause });
    }
    spans += ours.spans?.length ?? 0;
    const verdict = verdictOn(ours, expected[i]);
    const isFine = verdict === 'exact' || verdict === 'same error';
    verdicts[verdict].push(isFine || { job: name ?? template, ours: ours.text ?? ours.message, theirs: expected[i] });
  }
  const counts = Object.entries(verdicts).map(([verdict, found]) => `${found.length} ${verdict}`);
  console.log(`${jobs.length} renders: ${counts.join(', ')}; ${spans} spans checked`);
  return verdicts;
}

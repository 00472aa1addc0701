import { expect } from 'vitest';
import { corpusTemplates } from './corpus';
import { compareWithTransformers } from './jinja-agreement';

/** Every real template must print for each of these `{ name, text }` chats what it prints in transformers. */
export async function expectCorpusToAgree(chats) {
  const templates = await corpusTemplates();
  expect(templates.length).toBeGreaterThanOrEqual(80);
  const jobs = templates.flatMap((template) =>
    chats.map((chat) => ({
      name: `${template.name} on ${chat.name}`,
      template: template.source,
      variables: chat.text.replace('{', '{"bos_token": "<s>", "eos_token": "</s>", '),
    })),
  );
  const verdicts = await compareWithTransformers(jobs);
  expect([...verdicts.different, ...verdicts['other error'], ...verdicts.unsupported].slice(0, 5)).toEqual([]);
  expect(verdicts.exact.length).toBeGreaterThan(jobs.length / 2);
}

import { beforeAll, expect, test } from 'vitest';
import { corpusTemplates, sharedCases } from './corpus';
import { compareWithTransformers } from './jinja-agreement';
import { randomChats } from './random-chats';

let templates;
beforeAll(async () => {
  templates = await corpusTemplates();
  expect(templates.length).toBeGreaterThanOrEqual(80);
});

async function check(chats) {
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

test('real templates agree with transformers on the shared conversations', () => check(sharedCases()));

test('real templates agree with transformers on random conversations', () =>
  check(randomChats(100).map((text, i) => ({ name: `random chat ${i}`, text }))));

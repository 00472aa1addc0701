import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { exampleText, rulePages } from '../../scripts/rule-pages';
import { readChatFile } from '../../src/chat/read';
import { applyEdits } from '../../src/json/edit';
import { applicableRules } from '../../src/lint/applicable';
import { allRules, RULES } from '../../src/lint/registry';
import { resolveTarget } from '../../src/profiles/target';
import { folderWith, projectRoot } from '../support/cli';
import { diagnosticsOf } from './check';

const rules = await allRules();

describe.each(rules.map((rule) => [rule.id, rule]))('%s', (id, rule) => {
  const findings = async (text) =>
    (await diagnosticsOf(text, rule.exampleFiles && { folder: folderWith(rule.exampleFiles) })).filter(
      (one) => one.rule === id,
    );

  test('is triggered by its example, and each fix mends it', async () => {
    const { json } = readChatFile(exampleText(rule));
    const found = await findings(json.text);
    expect(found).not.toEqual([]);
    for (const fix of found[0].fixes) {
      const fixed = applyEdits(json.text, fix.edits(json));
      expect(readChatFile(fixed).json.problems).toEqual([]);
      expect((await findings(fixed)).length).toBeLessThan(found.length);
    }
  });
});

test('every file in rules/ is registered under its own name', () => {
  const files = readdirSync(path.join(projectRoot, 'src/lint/rules'));
  expect(files.sort()).toEqual(rules.map(({ id }) => `${id}.ts`).sort());
});

test('docs/rules is current; to renew it: node scripts/run.mjs scripts/write-rule-pages.ts', async () => {
  const folder = path.join(projectRoot, 'docs/rules');
  const written = readdirSync(folder).map((name) => [name, readFileSync(path.join(folder, name), 'utf8')]);
  expect(Object.fromEntries(written)).toEqual(await rulePages());
});

test('a rule that is skipped for want of what it needs has nothing to say', () => {
  const message = fc.record(
    {
      role: fc.constantFrom('user', 'assistant', 'system', 'developer', 'tool', 'User', 7),
      content: fc.constantFrom('a', 'a', 'a', '<co>', '', null, [{ type: 'image_url' }]),
    },
    { noNullPrototype: true },
  );
  const talk = fc.array(message, { maxLength: 2 }).map((messages) => JSON.stringify({ messages }));
  const texts = fc.oneof(talk, fc.constantFrom(...RULES.map(exampleText)));
  const holds = (text, endpoint) => {
    const file = readChatFile(text);
    const target = resolveTarget(file.chat, { endpoint });
    const context = { ...file, target, limits: target.profile.limits, isRecord: false };
    const skipped = RULES.filter((rule) => !applicableRules(context).includes(rule));
    expect(skipped.flatMap((rule) => [...rule.check(context)])).toEqual([]);
  };
  const endpoints = fc.constantFrom('mistral', 'cohere', 'openai', 'anthropic', 'llamacpp');
  fc.assert(fc.property(texts, endpoints, holds), { seed: 1, numRuns: 1500 });
});

import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { exampleText, rulePages } from '../../scripts/rule-pages';
import { readChatFile } from '../../src/chat/read';
import { applyEdits } from '../../src/json/edit';
import { allRules } from '../../src/lint/registry';
import { BUILT_IN } from '../../src/profiles/profiles';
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
      const fixed = applyEdits(json.text, fix.edits());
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

test('a record of only text messages gets the findings that all the rules would give', () => {
  const message = fc.record(
    {
      role: fc.constantFrom('user', 'user', 'assistant', 'assistant', 'system', 'developer', 'tool', 'User'),
      content: fc.constantFrom('a', 'a', ' ', '<co>', '<co>a</co: 0:[0]>', 'a [1]', '', null),
    },
    { noNullPrototype: true },
  );
  const holds = async (messages, endpoint) => {
    const found = async (record) =>
      (await diagnosticsOf(JSON.stringify(record), { endpoint, isRecord: true })).map(({ rule, start }) => [
        rule,
        start,
      ]);
    // An empty "rules" changes nothing, except that the record no longer takes the fast path.
    expect(await found({ messages })).toEqual(await found({ messages, rules: {} }));
  };
  const endpoints = fc.constantFrom(...BUILT_IN.map(({ name }) => name));
  return fc.assert(fc.asyncProperty(fc.array(message, { maxLength: 3 }), endpoints, holds), { seed: 1, numRuns: 500 });
});

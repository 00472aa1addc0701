import { printPretty } from '../src/json/print';
import { allRules } from '../src/lint/registry';
import type { RuleInfo } from '../src/lint/types';

const MAX_EXAMPLE_LINES = 40;
const MAX_EXAMPLE_WIDTH = 160;

export function exampleText({ example }: RuleInfo): string {
  return typeof example === 'string' ? example : printPretty(example);
}

/** The text of each page of docs/rules, by its file's name. */
export async function rulePages(): Promise<Record<string, string>> {
  const rules = (await allRules()).sort((a, b) => (a.id < b.id ? -1 : 1));
  const rows = rules.map(({ id, severity, summary }) => `| [${id}](${id}.md) | ${severity} | ${summary} |\n`);
  const index = `# Rules

[Checking](../checking.md) says how to run them and set their severity. These pages are generated from the rules'
source by \`node scripts/run.mjs scripts/write-rule-pages.ts\`.

| Rule | Usual severity | Reports |
| --- | --- | --- |
${rows.join('')}`;
  return { 'README.md': index, ...Object.fromEntries(rules.map((rule) => [`${rule.id}.md`, page(rule)])) };
}

function page(rule: RuleInfo): string {
  const lines = exampleText(rule).split('\n');
  const shown = (lines.length > MAX_EXAMPLE_LINES ? [...lines.slice(0, 12), '…'] : lines).map((line) =>
    line.length > MAX_EXAMPLE_WIDTH ? `${line.slice(0, MAX_EXAMPLE_WIDTH)}…` : line,
  );
  return `# ${rule.id}

${rule.summary}

${rule.explanation}

## Example

\`\`\`json
${shown.join('\n')}
\`\`\`

## Severity

Usually \`${rule.severity}\`. To change or silence it, write \`"rules": { "${rule.id}": "off" }\` in the file or in
\`chatfile.json\`. See [all rules](README.md).
`;
}

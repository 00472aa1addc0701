// Writes docs/rules from the rules' source. A test fails when the two differ.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { rulePages } from './rule-pages';

const folder = path.join('docs', 'rules');
const pages = await rulePages();
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
for (const [name, text] of Object.entries(pages)) writeFileSync(path.join(folder, name), text);

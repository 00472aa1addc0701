import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parseDocument } from '../src/json/parse';
import { chatfile, folderWith, projectRoot } from './support/cli';

// The rules' pages are generated, and their examples are tested with the rules.
const pages = [
  'README.md',
  ...readdirSync(path.join(projectRoot, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(path.resolve(projectRoot, page), 'utf8');
const blocks = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm'))].map(([, text]) => text);
const anchors = (page) =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link leads somewhere, and the README lists every page', () => {
  const broken = pages.flatMap((page) =>
    [
      ...read(page)
        .replace(/`[^`]*`/g, '')
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g),
    ]
      .filter(([, file, anchor]) => {
        const target = path.resolve(projectRoot, file ? path.join(path.dirname(page), file) : page);
        return !existsSync(target) || (anchor && !anchors(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
  expect(pages.slice(1).filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
});

test('every chat file that is shown has no errors or warnings', async () => {
  const chats = pages.flatMap((page) =>
    blocks(page, 'jsonc?').flatMap((text, i) =>
      parseDocument(text).value?.has?.('messages') ? [[`chats/${path.basename(page)}-${i}.chat.json`, text]] : [],
    ),
  );
  expect(chats.length).toBeGreaterThan(2);
  const named = {
    'chats/payments.csv': 'transaction_id,status',
    'chats/tools.py': '',
    'chats/base.chat.json': { messages: [] },
    'system.md': 'Be brief.',
    'tools.json': [],
    'app/system.md': 'Be brief.',
    'app/tools.json': [],
    'app/tools.py': '',
  };
  const { stdout } = await chatfile(['check', '.', '--json'], {
    cwd: folderWith({ ...Object.fromEntries(chats), ...named }),
  });
  expect(JSON.parse(stdout).filter(({ severity }) => severity === 'error' || severity === 'warning')).toEqual([]);
});

test('every command that is shown exists, with its flags', async () => {
  const uses = pages.flatMap((page) => [...read(page).matchAll(/(?:^|`|no )chatfile ([a-z-]+)([^`#|\n]*)/gm)]);
  for (const command of new Set(uses.map(([, name]) => name))) {
    const { stdout } = await chatfile([command, '--help']);
    expect(stdout).toContain(`Usage: chatfile ${command}`);
    const flags = uses.flatMap(([, name, rest]) => (name === command ? (rest.match(/--[a-z-]+/g) ?? []) : []));
    expect(flags.filter((flag) => !stdout.includes(flag))).toEqual([]);
  }
});

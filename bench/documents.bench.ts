import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createSearch } from '../src/documents/search';
import { report, time } from './measure';
import { proseMaker } from './prose';

const prose = proseMaker(2);
const { signal } = new AbortController();

function writeFolder(sentence: () => string, files: number): string {
  const root = mkdtempSync(path.join(tmpdir(), 'chatfile-bench-'));
  writeFileSync(path.join(root, '.gitignore'), '*.log\nbuild/\n');
  for (let i = 0; i < files; i++) {
    let text = '';
    for (let bytes = 0; bytes < 1e7 / files;) {
      const section = `## ${sentence().slice(0, 12)}\n\n${prose.several(3, () => prose.several(4, sentence, ''), '\n\n')}\n\n`;
      text += section;
      bytes += Buffer.byteLength(section);
    }
    mkdirSync(path.join(root, `part${i % 20}`), { recursive: true });
    writeFileSync(path.join(root, `part${i % 20}`, `${i}.md`), text);
  }
  return root;
}

for (const [language, files] of [
  ['English', 1],
  ['English', 1000],
  ['Chinese', 1000],
] as const) {
  const root = writeFolder(prose[language], files);
  const what = `10 MB of ${language} in ${files} files`;
  let search = createSearch();
  const ask = (query = prose[language]()) => search({ root, folder: root, query, top: 5 }, signal);
  report(`Index ${what}`, await time(() => ((search = createSearch()), ask()), 1), 'ms', { atMost: 5000 });
  assert.equal((await ask()).documents.length, 5);
  report('Then search it, with a look for changed files', await time(ask, 31), 'ms', { atMost: 20 });
  if (files === 1000) {
    const change = (): void => writeFileSync(path.join(root, 'part0/0.md'), prose.several(100, prose[language], ''));
    report('Search it after one file has changed', await time(() => (change(), ask())), 'ms');
  }
  rmSync(root, { recursive: true });
}

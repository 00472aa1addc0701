// Writes dist/THIRD-PARTY-NOTICES.txt, for the packages that the bundles really hold.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

export function writeNotices(bundledFiles) {
  const folders = bundledFiles.flatMap((file) => /.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(file)?.[0] ?? []);
  const notices = [...new Set([...new Set(folders)].map(noticeOf))].sort();
  const heading = 'Chatfile includes the following packages, each under its own licence.';
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', [heading, ...notices].join(`\n\n${'-'.repeat(80)}\n\n`));
}

function noticeOf(folder) {
  const read = (file) => readFileSync(path.join(folder, file), 'utf8').trim();
  const { name, version, license } = JSON.parse(read('package.json'));
  const texts = readdirSync(folder).filter((file) => /^(?:licen[cs]e|notice|thirdpartynotices)/i.test(file));
  return [`${name} ${version} (${license})`, ...texts.map(read)].join('\n\n');
}

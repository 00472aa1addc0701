import path from 'node:path';
import { writeFiles } from '../../support/files';

/**
 * The editor keeps to English unless a language pack is installed. This synthetic one translates nothing, so the
 * editor's own commands keep their English titles.
 */
export function installLanguagePack(root, languageId) {
  const folder = path.join(root, 'extensions', 'language-pack');
  const translations = [{ id: 'vscode', path: './main.i18n.json' }];
  writeFiles(folder, {
    'main.i18n.json': { contents: {} },
    'package.json': {
      name: 'language-pack',
      publisher: 'chatfile',
      version: '1.0.0',
      engines: { vscode: '*' },
      contributes: { localizations: [{ languageId, translations }] },
    },
  });
  // The editor reads this index before it scans extensions.
  const pack = {
    hash: 'synthetic',
    label: languageId,
    extensions: [{ extensionIdentifier: { id: 'chatfile.language-pack' }, version: '1.0.0' }],
    translations: { vscode: path.join(folder, 'main.i18n.json') },
  };
  writeFiles(root, { 'data/languagepacks.json': { [languageId]: pack } });
}

import { readFileSync } from 'node:fs';
import { globbySync } from 'globby';
import { describe, expect, it } from 'vitest';
import { translationCalls, untranslatedTexts } from './messages';

const read = (file) => JSON.parse(readFileSync(file, 'utf8'));
const absentFrom = (list, items) => items.filter((item) => !list.includes(item));

/** Placeholders, command links, icons, code and flags. */
const fixedParts = (text) => (text.match(/\{\d+\}|\(command:.*?\)|\$\(.*?\)|`.*?`|--[a-z-]+/g) ?? []).sort().join();

/** `english` and `translated` map the same keys to text. */
function checkTranslation(english, translated) {
  const [wanted, given] = [Object.keys(english), Object.keys(translated).filter((key) => translated[key])];
  expect({
    missing: absentFrom(given, wanted),
    unused: absentFrom(wanted, given),
    placeholdersDiffer: given.filter((key) => english[key] && fixedParts(english[key]) !== fixedParts(translated[key])),
  }).toEqual({ missing: [], unused: [], placeholdersDiffer: [] });
}

describe('the manifest', () => {
  const SHOWN = /^(title|shortTitle|label|name|contents|description|markdownDescription)$/;
  const { description, capabilities, contributes } = read('package.json');
  const shownIn = (value, key) =>
    typeof value === 'object'
      ? Object.entries(value ?? {}).flatMap(([name, child]) => shownIn(child, name))
      : SHOWN.test(key) && value !== 'Chatfile'
        ? [value]
        : [];
  const english = read('package.nls.json');

  it('takes all of its text from package.nls.json, and uses all of that', () => {
    const shown = shownIn({ description, capabilities, contributes }, '');
    const keys = Object.keys(english).map((key) => `%${key}%`);
    expect({ missing: absentFrom(keys, shown), unused: absentFrom(shown, keys) }).toEqual({ missing: [], unused: [] });
  });

  it('is translated', () => checkTranslation(english, read('package.nls.zh-cn.json')));

  it('has a translation of each page of the walkthrough', () => {
    const pages = contributes.walkthroughs.flatMap(({ steps }) => steps.map(({ media }) => media.markdown));
    const translations = pages.map((page) => page.replace(/\.md$/, '.nls.zh-cn.md'));
    expect(globbySync('media/walkthrough/*.nls.*').sort()).toEqual(translations.sort());
  });
});

describe('the messages in code', () => {
  const calls = translationCalls();

  // A page has no bundle until it has started.
  it('are literals, looked up when they are shown', () => {
    expect(calls.filter(({ message, runsOnLoad }) => !message || runsOnLoad).map(({ code }) => code)).toEqual([]);
  });

  it('all go through the translation', () => expect(untranslatedTexts()).toEqual([]));

  it('are translated', () => {
    const english = Object.fromEntries(calls.flatMap(({ message }) => (message ? [[message, message]] : [])));
    checkTranslation(english, read('l10n/bundle.l10n.zh-cn.json'));
  });
});

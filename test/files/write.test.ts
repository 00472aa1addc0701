import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { readTextFile } from '../../src/files/text-file';
import { changeFile, createFile, replaceFile } from '../../src/files/write';
import { folderWith } from '../support/cli';

function fileWith(content, name = 'a.txt') {
  const folder = folderWith({ [name]: content });
  const file = path.join(folder, name);
  return { file, beside: (other) => path.join(folder, other), names: () => fs.readdirSync(folder) };
}
const read = (file) => fs.readFileSync(file, 'utf8');
const append = (file, text) => changeFile(file, async () => (await readTextFile(file)) + text);

describe('changeFile', () => {
  test('takes turns with other writers in the process', async () => {
    const { file, names } = fileWith('');
    await Promise.all([...'abcdef'].map((letter) => append(file, letter)));
    expect([[...read(file)].sort().join(''), names()]).toEqual(['abcdef', ['a.txt']]);
  });

  test('starts again if the file is saved meanwhile, and gives up if that never ends', async () => {
    const { file } = fileWith('old');
    const savingMeanwhile = (times) => () => {
      const text = read(file);
      if (times-- > 0) fs.appendFileSync(file, '+');
      return `${text}!`;
    };
    await changeFile(file, savingMeanwhile(2));
    expect(read(file)).toBe('old++!');
    expect(await changeFile(file, savingMeanwhile(Infinity))).toMatchObject({ ok: false, kind: 'changed' });
    expect(read(file)).toMatch(/^old\+\+!\++$/);
  });

  test('tells the caller whether the file is still the one that it wrote', async () => {
    const { file } = fileWith('old');
    const { value: written } = await append(file, '!');
    const versions = [];
    const look = ({ version }) => void versions.push(version === written);
    await changeFile(file, look);
    fs.appendFileSync(file, '?');
    await changeFile(file, look);
    expect(versions).toEqual([true, false]);
  });

  test('passes on what the change throws, and leaves nothing', async () => {
    const { file, names } = fileWith('old');
    const failing = ({ write }) => write('half').then(() => Promise.reject(new Error('No.')));
    await expect(changeFile(file, failing)).rejects.toThrow('No.');
    expect([read(file), names()]).toEqual(['old', ['a.txt']]);
  });

  test.each(['longer text', 'x'])('keeps the mode and both kinds of link, when it writes %j', async (text) => {
    const { file, beside, names } = fileWith('old');
    fs.chmodSync(file, 0o600);
    fs.linkSync(file, beside('hard'));
    fs.symlinkSync('a.txt', beside('soft'));
    await changeFile(beside('soft'), () => text);
    expect([read(file), read(beside('hard')), fs.readlinkSync(beside('soft'))]).toEqual([text, text, 'a.txt']);
    expect([fs.statSync(file).mode & 0o777, names()]).toEqual([0o600, ['a.txt', 'hard', 'soft']]);
  });

  test.runIf(process.getuid?.() === 0)('keeps the owner, when root writes', async () => {
    const { file } = fileWith('old');
    fs.chownSync(file, 1234, 4321);
    await append(file, '!');
    expect(fs.statSync(file)).toMatchObject({ uid: 1234, gid: 4321, size: 4 });
  });

  test('makes the missing target of a symbolic link', async () => {
    const { beside } = fileWith('');
    fs.symlinkSync('target', beside('link'));
    await replaceFile(beside('link'), 'new');
    expect(read(beside('target'))).toBe('new');
  });

  test('keeps UTF-16, with one byte-order mark', async () => {
    const { file } = fileWith(Buffer.from('\uFEFFold', 'utf16le'));
    await changeFile(file, async ({ encode }) => [await readTextFile(file), encode(' é'), '!']);
    expect(fs.readFileSync(file, 'utf16le')).toBe('\uFEFFold é!');
  });

  test('takes the longest name, and clears the draft of a process that was killed', async () => {
    const long = fileWith('old', 'é'.repeat(127));
    expect((await append(long.file, '!')).ok).toBe(true);
    const { file, beside, names } = fileWith('old');
    fs.writeFileSync(beside('.a.txt.draft-99999999'), 'half');
    await append(file, '!');
    expect(names()).toEqual(['a.txt']);
  });
});

test('createFile makes folders, and never replaces a file', async () => {
  const { file, beside, names } = fileWith('old');
  expect(await createFile(file, 'new')).toMatchObject({ ok: false, kind: 'exists' });
  await createFile(beside('sub/b.txt'), 'new');
  expect([read(file), read(beside('sub/b.txt')), names()]).toEqual(['old', 'new', ['a.txt', 'sub']]);
});

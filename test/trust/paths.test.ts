import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { resolveNamedPath } from '../../src/trust/paths';
import { folderWith } from '../support/cli';

function workspace(chatFolder = 'chats') {
  const top = folderWith({ 'work/chats/a.csv': '', 'work/.env': '', 'work/.ci/a.csv': '', 'work-other/a.csv': '' });
  const at = (name) => path.join(top, name);
  symlinkSync(at('work-other'), at('work/chats/out'), 'junction');
  symlinkSync(at('work/.ci'), at('work/chats/veiled'), 'junction');
  symlinkSync(at('work'), at('linked'), 'junction');
  return { at, scope: { folder: at(`work/${chatFolder}`), roots: [at('work')] } };
}

test.each([
  ['a.csv', undefined],
  ['./missing/资料 1.csv', undefined],
  ['../b.csv', undefined],
  ['.', undefined],
  ['../.env', 'hidden'],
  ['../.ci/a.csv', 'hidden'],
  ['veiled/a.csv', 'hidden'],
  ['../../work-other/a.csv', 'outside'],
  ['../..', 'outside'],
  ['out/a.csv', 'outside'],
  ['out/missing.csv', 'outside'],
])('%s needs approval as: %s', (written, reason) => {
  const { permission } = resolveNamedPath(written, workspace().scope);
  expect(permission?.summary).toEqual(reason && expect.stringContaining(reason));
});

test('an approval shows where a link leads', () => {
  const { at, scope } = workspace();
  const named = resolveNamedPath('out/a.csv', scope);
  expect(named.path).toBe(at('work-other/a.csv'));
  expect(named.permission.details).toEqual([`Reads: ${named.path}`, 'Written as: out/a.csv']);
});

test('a chat in a hidden folder reads its neighbours freely', () => {
  const { scope } = workspace('.ci');
  expect(resolveNamedPath('a.csv', scope).permission).toBeUndefined();
  expect(resolveNamedPath('../.env', scope).permission).toBeDefined();
});

test('a workspace that is opened through a link holds its own files', () => {
  const { at } = workspace();
  expect(resolveNamedPath('a.csv', { folder: at('linked/chats'), roots: [at('linked')] }).permission).toBeUndefined();
});

import { cpSync, mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { applyEdits } from '../../src/json/edit';
import { planMoves } from '../../src/moves/plan';
import { recordingPathOf } from '../../src/recording/recording';
import { chatfile, folderWith, projectRoot } from '../support/cli';

test('the recorded examples still replay after they move away from their files', async () => {
  const cwd = folderWith();
  cpSync(path.join(projectRoot, 'examples'), cwd, { recursive: true });
  const names = readdirSync(cwd).filter((name) => name.endsWith('.recording.json'));
  const moves = names
    .map((name) => name.replace('.recording.', '.chat.'))
    .map((name) => ({ from: path.join(cwd, name), to: path.join(cwd, 'sub', name) }));
  const chats = moves.map(({ from }) => ({ path: from, scope: { folder: cwd, roots: [cwd] } }));
  for (const file of await planMoves(moves, { chats, texts: new Map(), mayRead: async () => false }))
    writeFileSync(file.path, applyEdits(file.text, file.edits));
  mkdirSync(path.join(cwd, 'sub'));
  for (const { from, to } of moves) {
    renameSync(from, to);
    renameSync(recordingPathOf(from), recordingPathOf(to));
  }
  const { stdout } = await chatfile(['test', 'sub', '--json'], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({ passed: names.length, failed: 0 });
});

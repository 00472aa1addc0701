import path from 'node:path';
import { execa } from 'execa';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HarmlessText } from '../../src/cli/output-guard';
import { chatfile, folderWith, projectRoot } from '../support/cli';
import { serving } from '../support/serving';

const TEXT = 'Hi \x1b]0;title\x07 \x9b2J\n::error::made up\n  ::add-mask::x\nso ##[warning]too';
// eslint-disable-next-line no-control-regex -- these are what must not get through
const OBEYED = /\x1b]|[\x07\x9b]|^\s*::(?:error|add-mask)::|##\[/m;

const user = (content) => ({ role: 'user', content });
const rendered = { chat_template: '{{ messages[0].content }}', messages: [user(TEXT)] };

test('render gives a pipe every byte', async () => {
  const { stdout } = await chatfile(['render', 'a.chat.json'], { cwd: folderWith({ 'a.chat.json': rendered }) });
  expect(stdout).toBe(TEXT);
});

// util-linux's `script` gives the command a terminal.
test.runIf(process.platform === 'linux')('render gives a terminal only text', async () => {
  const command = `"${process.execPath}" "${path.join(projectRoot, 'dist/cli/main.js')}" render a.chat.json`;
  const cwd = folderWith({ 'a.chat.json': rendered });
  const { stdout } = await execa('script', ['-qec', command, '/dev/null'], { cwd, stdin: 'ignore' });
  expect(stdout).toContain('Hi ␛]0;title␇');
  expect(stdout).not.toMatch(OBEYED);
});

test.each([['run'], ['run', '--json'], ['test', '--live'], ['test', '--live', '--json'], ['compare', '--live']])(
  "%s %s prints a model's text as text",
  async (command, ...flags) => {
    const server = await serving(() => ({ text: [...TEXT] }));
    const variants = [{ name: 'a' }, { name: 'b', temperature: 1 }];
    const chat = { messages: [user('Hi')], expect: { contains: ['bye'] }, ...(command === 'compare' && { variants }) };
    const cwd = folderWith({ 'a.chat.json': chat });
    const { stdout, stderr } = await chatfile([command, 'a.chat.json', ...flags, ...server.flags], { cwd });
    expect(stdout + stderr).toContain('made up');
    expect(`${stdout}\n${stderr}`).not.toMatch(OBEYED);
    if (command === 'run' && flags.length > 0) expect(JSON.parse(stdout).messages[1].content).toBe(TEXT);
  },
);

test.each([[], ['--format', 'json']])("check %s %s prints a file's text as text", async (...flags) => {
  const cwd = folderWith({ 'a.chat.json': { '##[error]\x9b': 1, messages: [user('Hi')] } });
  const { stdout } = await chatfile(['check', 'a.chat.json', ...flags], { cwd });
  expect(stdout).toContain('unknown-key');
  expect(stdout).not.toMatch(OBEYED);
});

test('text comes out the same wherever it is cut, and code stays as it is', () => {
  const rewritten = (pieces) => {
    const harmless = new HarmlessText();
    return pieces.map((piece) => harmless.push(piece)).join('') + harmless.end();
  };
  const code = '## Title\nstd::error::Error\n::before { a: b[0] }\n:';
  expect(rewritten([...code])).toBe(code);
  const piece = fc.constantFrom(':', '::', 'error', 'err', 'or', ' ', '\n', '#', '[', 'vso', 'x');
  const property = fc.property(fc.array(piece, { size: 'medium' }), (pieces) => {
    expect(rewritten(pieces)).toBe(rewritten([pieces.join('')]));
    expect(rewritten(pieces)).not.toMatch(OBEYED);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

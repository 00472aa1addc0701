// What the palette really lists is tested in test/editor/palette.ui.ts. This makes sure that no new command is left out.
import { readFileSync } from 'node:fs';
import { globbySync } from 'globby';
import { describe, expect, it } from 'vitest';
import { PALETTE, titlesOf } from '../support/palette';

const { contributes } = JSON.parse(readFileSync('package.json', 'utf8'));
const source = globbySync('src/vscode/**/*.ts')
  .map((file) => readFileSync(file, 'utf8'))
  .join('\n');
const allIn = (text, pattern) => [...new Set([...text.matchAll(pattern)].map(([, found]) => found))].sort();
const conditionOf = (id) => contributes.menus.commandPalette.find(({ command }) => command === id)?.when;

describe('the Command Palette', () => {
  it('has one expected place for every command', () => {
    expect(Object.values(PALETTE).flat().sort()).toEqual(titlesOf(contributes.commands).sort());
  });

  it('has a condition for each command but those that work anywhere', () => {
    const unconditional = contributes.commands.filter(
      ({ command, enablement }) => !enablement && !conditionOf(command),
    );
    expect(titlesOf(unconditional).sort()).toEqual(PALETTE.anywhere.toSorted());
  });

  it('asks for a chat wherever a command is registered as needing one', () => {
    const needChat = allIn(source, /chatCommand\('([\w.]+)'/g);
    const listed = contributes.commands.map(({ command }) => command).filter((id) => needChat.includes(id));
    expect(listed).toContain('chatfile.run');
    expect(listed.filter((id) => !/chatfile\.hasChat\b|== chat-json/.test(conditionOf(id)))).toEqual([]);
  });

  it('reads exactly the context keys that the extension sets', () => {
    const conditions = allIn(JSON.stringify(contributes), /"(?:when|enablement)":"(.*?)"/g).join(' ');
    expect(allIn(conditions, /(?<!== )\b(chatfile\.\w+)/g)).toEqual(allIn(source, /'setContext', '([\w.]+)'/g));
  });
});

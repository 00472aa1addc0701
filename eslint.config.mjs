import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

// A room imports only rooms before it. docs/architecture.md says what each holds.
const coreRooms = `common files json schemas chat trust citations documents jinja profiles http outgoing prompt load
  moves endpoints embedded judge recording handlers convert lint language run testing capture view`.split(/\s+/);
const rimRooms = ['webview', 'worker', 'vscode', 'cli'];

function roomBoundary(room) {
  const isRim = rimRooms.includes(room);
  const laterRooms = isRim ? [] : coreRooms.slice(coreRooms.indexOf(room) + 1);
  const from = (rooms) => `^(\\.\\./)+(${rooms.join('|')})/`;
  const patterns = [
    {
      regex: from([...laterRooms, ...rimRooms.filter((other) => other !== room)]),
      message: `${room}/ may import only the rooms before it.`,
    },
  ];
  if (room === 'webview') {
    patterns.push({ regex: from(coreRooms), allowTypeImports: true, message: 'The webview imports only types.' });
  }
  if (room !== 'vscode') patterns.push({ regex: '^vscode$', message: 'Only vscode/ talks to the editor.' });
  if (room !== 'cli') patterns.push({ regex: '^undici$', message: 'Loading undici changes the whole process.' });
  return {
    files: [`src/${room}/**`],
    rules: {
      '@typescript-eslint/no-restricted-imports': ['error', { patterns }],
      'no-restricted-globals':
        room === 'webview' ? 'off' : ['error', 'window', 'document', 'name', 'event', 'location'],
      'no-console': room === 'cli' ? 'off' : 'error',
    },
  };
}

export default defineConfig(
  globalIgnores(['dist', '.cache', '.vscode-test', 'src/**/generated', 'test/**/fixtures']),
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'off',
      eqeqeq: 'error',
    },
  },
  [...coreRooms, ...rimRooms].map(roomBoundary),
);

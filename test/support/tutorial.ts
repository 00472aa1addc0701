// Does what docs/tutorial.md says, as it is written there. The model is a scripted server, and its replies are synthetic.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { folderWith, projectRoot } from './cli';
import { writeFiles } from './files';
import { serving } from './serving';

const page = readFileSync(path.join(projectRoot, 'docs/tutorial.md'), 'utf8');

/** Each block of code. One that follows a file's name and a colon is about that file. */
const blocks = [...page.matchAll(/(is now in )?(?:`([^`\n]+)`:\n\n)?^```(\w+)\n([^]*?)^```$/gm)].map(
  ([, isExcerpt, file, language, text]) => ({ isExcerpt, file, language, text }),
);

/** To be run in a folder that holds a checkout named `chatfile`. It makes the folder `shop`. */
export const INSTALLATION = blocks[0].text;

function reply({ body: { messages }, text }) {
  const [id] = /[A-Z]\d\d/.exec(messages[1].content);
  if (messages.at(-1).role === 'user') return { calls: [{ name: 'find_order', arguments: { id } }] };
  const promises = text.includes('promise a delivery time');
  return `Order ${id} has shipped${promises ? '. It will arrive in 2 days.' : ' with PostNL.'}`;
}

/** The page shows some lines of the output, with `…` for a part of a line that it leaves out. */
function patternOf(line) {
  return new RegExp(`^${line.replace(/[.*+?^${}()|[\]\\]/g, '\\$&').replaceAll('…', '.*')}$`, 'm');
}

/** Follows every step after the installation, in a folder that has `chatfile` and `openai` installed. */
export async function followTutorial(cwd) {
  const server = await serving(reply);
  const home = folderWith({ 'endpoints.json': { openai: { type: 'openai', baseUrl: server.baseUrl } } });
  const bash = (script, env = {}) =>
    execa('bash', ['-c', script], {
      cwd,
      all: true,
      reject: false,
      stdin: 'ignore',
      extendEnv: false,
      env: { PATH: process.env.PATH, HOME: home, npm_config_update_notifier: 'false', ...env },
    });
  // In place of the page's alias. It also leads the commands that ask a model to our server.
  const alias = `chatfile() { case $1 in
    capture | test) npx --no chatfile "$1" --endpoints ~/endpoints.json "\${@:2}";;
    *) npx --no chatfile "$@";;
  esac; }`;

  for (const { isExcerpt, file, language, text } of blocks.slice(1)) {
    if (isExcerpt) expect(readFileSync(path.join(cwd, file), 'utf8')).toContain(text);
    else if (language !== 'console') writeFiles(cwd, { [file]: text });
    for (const step of language === 'console' ? text.split(/^\$ /m).slice(1) : []) {
      const [command, ...shown] = step.trimEnd().split('\n');
      const { all, exitCode } = await bash(`${alias}; ${command}`, { OPENAI_API_KEY: 'sk-for-the-scripted-server' });
      for (const line of shown) expect(all, command).toMatch(patternOf(line));
      expect(exitCode, command).toBe(/^0 passed/m.test(shown.join('\n')) ? 1 : 0);
    }
  }

  const asked = server.requests.length;
  const workflow = readFileSync(path.join(cwd, '.github/workflows/chats.yml'), 'utf8');
  const job = await bash([...workflow.matchAll(/run: (npx .*)/g)].map(([, command]) => command).join(' && '));
  expect(job).toMatchObject({ exitCode: 0, all: expect.stringContaining('2 passed, 0 failed') });
  expect(server.requests).toHaveLength(asked);
}

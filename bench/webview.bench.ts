// The preview and the panel: the host's share in this process, then both in real VS Code.
import assert from 'node:assert/strict';
import { readChatFile } from '../src/chat/read';
import { standalone } from '../src/load/loader';
import { createPresenter } from '../src/view/presenter';
import { RunPresenter } from '../src/view/run';
import { settingsFor } from '../test/editor/support/pages';
import { runInHost } from '../test/editor/support/suites';
import { eventually, launchEditor } from '../test/editor/support/workbench';
import { startModelServer } from '../test/support/model-server';
import { median, report, time } from './measure';
import { chatText, PROSE } from './webview/chat-text';
import { CITED_ANSWER, LARGE_CHATS, SUITE } from './webview/large-chats';

const loadedOf = (text) => standalone(readChatFile(text));
const tokensOf = (bytes) => `${PROSE.repeat(3)}\n\n- one\n- two\n\n`.repeat(bytes / 310).match(/[^]{1,4}/g);

async function measureHost() {
  const text = chatText(20_000);
  const presenter = createPresenter();
  presenter.want({ documents: [], turns: [[14_952, 15_000]] });
  let [typed, update] = ['', undefined];
  const keystroke = await time(async () => {
    update = await presenter.update(
      loadedOf(text.replace('Where is order 4999?', `Where is order 4999${(typed += '?')}`)),
    );
  });
  report(`Keystroke in ${(text.length / 1e6).toFixed(1)} MB: time on the page's own thread`, keystroke, 'ms');
  report('The same keystroke: sent to the page', JSON.stringify(update).length, 'bytes', { atMost: 2000 });

  const { summary } = await createPresenter().update(loadedOf('[{"role": "user", "content": "Go on."}]'));
  const streaming = (tokens) => () => {
    const page = new RunPresenter();
    const reply = { reasoning: '', plan: '', content: '', calls: [] };
    for (const [i, token] of tokens.entries()) {
      reply.content += token;
      page.hear(reply, { type: 'text', kind: 'content', text: token });
      // At 200 tokens a second, an update carries seven.
      if (i % 7 === 0) page.update({ running: true }, reply, summary);
    }
  };
  // By CPU time, since one run is shorter than a scheduler's slice.
  const cpuTime = (work) => {
    const start = process.cpuUsage();
    for (let round = 0; round < 20; round++) work();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 20_000;
  };
  const [, small, large, larger] = [100_000, 100_000, 400_000, 1_600_000].map((bytes) =>
    cpuTime(streaming(tokensOf(bytes))),
  );
  report('Streaming 100 KB: time in the host', small, 'ms');
  // 100 KB ends before the garbage collector has to move anything, so growth is judged on larger answers.
  report('Time for 1,600 KB, over that for 400 KB', larger / large, 'x', { atMost: 6 });
}

/** From choosing the command to the first frame that holds a turn, by the browser's own clock. */
async function timeOpening(editor, command) {
  await editor.page.evaluate(() => {
    let clickedAt;
    addEventListener('click', () => (clickedAt = performance.now()), true);
    // code-server serves its webviews from the workbench's own origin.
    const hasTurn = (frame) =>
      frame.contentDocument?.querySelector('#active-frame')?.contentDocument?.querySelector('.turn');
    const look = () => {
      if (clickedAt && [...document.querySelectorAll('iframe.webview')].some(hasTurn))
        window.openedIn = performance.now() - clickedAt;
      else requestAnimationFrame(look);
    };
    window.openedIn = undefined;
    look();
  });
  await editor.command(command);
  return (await editor.page.waitForFunction(() => window.openedIn, undefined, { polling: 250 })).jsonValue();
}

/** Runs in the page, until it is called again. */
function watchFrames() {
  const seen = (window.seen = { frames: [], strayChanges: 0 });
  let last = performance.now();
  const tick = (now) => {
    seen.frames.push(now - last);
    last = now;
    if (window.seen === seen) requestAnimationFrame(tick);
  };
  requestAnimationFrame(tick);
}

function watchOtherTurns() {
  const { seen } = window;
  new MutationObserver((changes) => {
    if (!document.querySelector('.partial')) return;
    seen.strayChanges += changes.filter(({ target }) =>
      (target.closest ? target : target.parentElement)?.closest('.turn:not(.partial)'),
    ).length;
  }).observe(document.querySelector('.scroller'), {
    subtree: true,
    childList: true,
    characterData: true,
    attributes: true,
  });
}

/** Rounded, since three frames at 60 Hz read as anything from 49.9 to 50.1 ms. */
function reportLongestFrame(what, frames) {
  report(`${what}: longest frame`, Math.round(Math.max(...frames)), 'ms', { atMost: 50 });
}

async function measureStream(editor, script, what, reply) {
  const view = editor.webview('view');
  const marker = `Finished ${script.length}`;
  script.push({ ...reply, text: [...reply.text, `\n\n${marker}`] });
  await view.getByRole('textbox', { name: 'Message' }).fill('Go on');
  await view.getByRole('textbox', { name: 'Message' }).press('Enter');
  await view.locator('.partial').waitFor();
  // Polling from outside would search the whole page, and be timed as the page's own work.
  await view.locator('body').evaluate(watchFrames);
  await view.locator('body').evaluate(watchOtherTurns);
  const { frames, strayChanges } = await view.locator('body').evaluate(async () => {
    while (document.querySelector('.partial')) await new Promise((resolve) => setTimeout(resolve, 100));
    await new Promise((resolve) => setTimeout(resolve, 200));
    return window.seen;
  });
  await view.getByText(marker).waitFor();
  reportLongestFrame(what, frames);
  report(
    `${what}: frames over 50 ms, of ${frames.length}`,
    frames.filter((ms) => Math.round(ms) > 50).length,
    'frames',
    {
      atMost: 0,
    },
  );
  report(`${what}: changes to other messages`, strayChanges, 'changes', { atMost: 0 });
}

/** From a change on disk until all of it is drawn. The file's own editor must be out of sight, or it is timed too. */
async function measureLargeChat(editor, what, chat) {
  const body = editor.webview('view').locator('body');
  editor.write({ 'shown.chat.json': [] });
  await body.locator('.welcome').waitFor();
  await body.evaluate(watchFrames);
  editor.write({ 'shown.chat.json': chat });
  const frames = await body.evaluate(async () => {
    do await new Promise((resolve) => setTimeout(resolve, 250));
    while (!document.querySelector('.turn') || document.querySelector('.gradual:empty'));
    return window.seen.frames;
  });
  reportLongestFrame(`Show ${what}`, frames);
}

async function measureComparison(editor) {
  await editor.openFile('suite.chat.json');
  await editor.command('Chatfile: Compare Variants');
  const view = editor.webview();
  const more = view.getByRole('button', { name: 'Show More' });
  await eventually(async () => {
    if (await more.isVisible()) await more.click();
    assert.equal(await view.locator('.cases > tr').count(), SUITE.cases.length);
  });
  await view.getByRole('button', { name: 'Run Live' }).click();
  await view.locator('body').evaluate(watchFrames);
  const frames = await view.locator('body').evaluate(async (body, cellCount) => {
    while (body.querySelectorAll('.sources').length < cellCount)
      await new Promise((resolve) => setTimeout(resolve, 500));
    return window.seen.frames;
  }, SUITE.cases.length * SUITE.variants.length);
  reportLongestFrame('Compare 200 cases in 3 variants, live', frames);
}

async function measureEditor() {
  const script = [];
  const server = await startModelServer((_, index) => script[index] ?? CITED_ANSWER);
  const files = {
    'long.chat.json': chatText(2000),
    'short.chat.json': chatText(4),
    'shown.chat.json': [],
    'suite.chat.json': SUITE,
  };
  const editor = await launchEditor({ files, settings: settingsFor(server) });
  try {
    // The first webview of a window also installs the editor's service worker.
    await editor.openFile('short.chat.json');
    await timeOpening(editor, 'Chatfile: Open Preview');
    for (const [name, what] of [
      ['short', '4'],
      ['long', '2,000'],
    ]) {
      const times = [];
      for (let round = 0; round < 3; round++) {
        await editor.command('View: Close All Editors');
        await editor.openFile(`${name}.chat.json`);
        await editor.page.waitForTimeout(2000);
        times.push(await timeOpening(editor, 'Chatfile: Open Preview'));
      }
      report(`Open the preview, ${what} messages`, median(times), 'ms', { atMost: 500 });
    }
    await editor.command('View: Close Editors in Other Groups');
    report('Open the panel, 2,000 messages', await timeOpening(editor, 'Chatfile: Open Chat'), 'ms', {
      atMost: 500,
    });
    await measureStream(editor, script, '200 tokens a second into 2,000 messages', { text: tokensOf(6000), gapMs: 4 });
    const fast = tokensOf(100_000)
      .join('')
      .match(/[^]{1,64}/g);
    await measureStream(editor, script, '100 KB in 8 seconds', { text: fast, gapMs: 4 });
    await editor.openFile('shown.chat.json');
    await editor.command('File: New Untitled Text File');
    for (const [what, make] of Object.entries(LARGE_CHATS)) await measureLargeChat(editor, what, make());
    await measureComparison(editor);
  } finally {
    await editor.close();
    await server.close();
  }
}

await measureHost();
await measureEditor();
if (!(await runInHost(['bench/webview/in-host.ts'], { reporter: 'base' })))
  throw new Error('The benchmark failed inside the extension host.');

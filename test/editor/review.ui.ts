import assert from 'node:assert/strict';
import { startModelServer } from '../support/model-server';
import { eventually, useEditor } from './support/workbench';

const suite = {
  endpoint: 'local',
  model: 'small',
  messages: [],
  expect: { contains: 'Paid' },
  cases: [
    { name: 'first invoice', user: 'Has T1 been paid?' },
    { name: 'second invoice', user: 'Has T2 been paid?' },
  ],
};

describe('reviewing what a change did', () => {
  let server;
  let answers = { T1: 'T1 is Paid.', T2: 'I do not know.' };
  const editor = useEditor(async () => {
    server = await startModelServer(({ body }) => answers[/T\d/.exec(body.messages[0].content)[0]]);
    return {
      files: {
        'suite.chat.json': suite,
        'unrecorded.chat.json': suite,
        'twins.chat.json': { ...suite, variants: [{ name: 'a' }, { name: 'b' }] },
      },
      settings: {
        'testing.automaticallyOpenTestResults': 'neverOpen',
        'chatfile.endpoints': { local: { type: 'llamacpp', baseUrl: server.baseUrl } },
      },
    };
  });
  after(() => server.close());

  const recorded = (...wanted) => recordedIn('suite.recording.json', ...wanted);
  const recordedIn = (name, ...wanted) =>
    eventually(() => {
      const takes = Object.values(JSON.parse(editor.read(name)).tests);
      assert.deepEqual(
        takes.map(({ turns }) => turns[0].answer),
        wanted,
      );
    });
  const tab = (text) => editor.page.locator('.tab.active', { hasText: text });
  const press = (label) => editor.page.locator('.statusbar-item', { hasText: label }).click();
  // In a remote window, "file" is rewritten in any value that `resourceScheme` is compared with, also in "chatfile".
  const pressInTitle = (name) => editor.page.locator('.editor-actions').getByRole('button', { name }).click();
  async function runProfile(label, name = 'suite.chat.json') {
    const row = editor.page.locator('.test-explorer .monaco-list-row', { hasText: name }).first();
    await editor.chooseInMenu(row, 'Execute Using Profile');
    await editor.pick(label);
  }
  async function review(summary) {
    const toast = editor.page.locator('.notification-list-item', { hasText: summary });
    await toast.getByRole('button', { name: 'Review Changes' }).click();
  }

  it('keeps the takes of a live run that are accepted, and no others', async () => {
    await editor.openFile('suite.chat.json');
    await editor.command('Testing: Focus on Test Explorer View');
    await runProfile('Record');
    await recorded('T1 is Paid.', 'I do not know.');
    answers = { T1: 'T1 is overdue.', T2: 'T2 is Paid.' };
    await runProfile('Live');
    await review('1 fixed, 1 regressed');
    await editor.page.locator('.quick-input-list', { hasText: 'Regressed' }).waitFor();
    await editor.screenshot('review list');
    await editor.pick('first invoice');
    await editor.page.locator('.monaco-diff-editor', { hasText: 'overdue' }).waitFor();
    await editor.screenshot('review change');
    await press('Reject Change');
    await tab('Fixed: second invoice').waitFor();
    await pressInTitle('Accept Change');
    await recorded('T1 is Paid.', 'T2 is Paid.');
  });

  it('puts the earlier take back when a recorded change is rejected', async () => {
    await runProfile('Record');
    await recorded('T1 is overdue.', 'T2 is Paid.');
    await review('1 regressed, 1 same');
    await tab('Regressed: first invoice').waitFor();
    await pressInTitle('Reject Change');
    await recorded('T1 is Paid.', 'T2 is Paid.');
  });

  it('asks which files to run live, and has ticked only the one on screen', async () => {
    const asked = server.requests.length;
    await editor.command('Notifications: Clear All Notifications');
    await editor.openFile('suite.chat.json');
    await editor.command('Chatfile: Run Tests Live');
    await editor.page.locator('.quick-input-widget', { hasText: /1 Selected[^]*twins\.chat\.json/ }).waitFor();
    await editor.page.keyboard.press('Enter');
    await editor.notification('1 regressed, 1 same').waitFor();
    assert.equal(server.requests.length, asked + suite.cases.length);
  });

  it('does not record again from the notice of a replay that found no recording', async () => {
    answers = { T1: 'T1 is Paid.', T2: 'T2 is Paid.' };
    await editor.command('Notifications: Clear All Notifications');
    await editor.command('Testing: Focus on Test Explorer View');
    await runProfile('Replay', 'unrecorded.chat.json');
    await editor.notification('2 tests have no recording').waitFor();
    await editor.command('Notifications: Show Notifications');
    await runProfile('Record', 'unrecorded.chat.json');
    await recordedIn('unrecorded.recording.json', 'T1 is Paid.', 'T2 is Paid.');
    const asked = server.requests.length;
    await editor.notification('2 tests have no recording').getByRole('button', { name: 'Record Tests' }).click();
    await editor.page.locator('.statusbar-item', { hasText: 'out of date' }).waitFor();
    assert.equal(server.requests.length, asked);
  });

  it('accepts a change into the recording of a chat that has been renamed since the run', async () => {
    answers = { T1: 'T1 is overdue.', T2: 'T2 is Paid.' };
    await runProfile('Live', 'unrecorded.chat.json');
    await editor.notification('1 regressed, 1 same').waitFor();
    await editor.rename('unrecorded.chat.json', 'moved.chat.json');
    await recordedIn('moved.recording.json', 'T1 is Paid.', 'T2 is Paid.');
    await editor.command('Chatfile: Review Test Changes');
    await tab('Regressed: first invoice').waitFor();
    await pressInTitle('Accept Change');
    await recordedIn('moved.recording.json', 'T1 is overdue.', 'T2 is Paid.');
  });

  it('says when two variants send the same request', async () => {
    await editor.openFile('twins.chat.json');
    await editor.command('Chatfile: Compare Variants');
    const page = editor.webview();
    await page.getByRole('combobox').selectOption('3');
    await page.getByRole('button', { name: 'Run Live' }).click();
    await page.getByText('Live results').waitFor();
    await page.getByText('Sends the same request as a').waitFor();
    await editor.screenshot('compare twins');
  });
});

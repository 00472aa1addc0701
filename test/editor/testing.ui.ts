import assert from 'node:assert/strict';
import { assistant, call, calling, result, user } from '../support/chat';
import { startModelServer } from '../support/model-server';
import { paymentChat, paymentModel } from '../support/payment-chat';
import { checkLooks } from './support/pages';
import { eventually, useEditor } from './support/workbench';

const suite = {
  ...paymentChat,
  endpoint: 'local',
  messages: [],
  enable_citations: true,
  cases: [
    { name: 'a paid one', user: 'Has T1001 been paid?', expect: { cited: 'Paid', grounded: true } },
    { name: 'an open one', user: 'And T2?', expect: { contains: 'Overdue' } },
  ],
  variants: [{ name: 'small' }, { name: 'large', model: 'large' }],
};

const finished = {
  ...paymentChat,
  endpoint: 'local',
  handlers: undefined,
  messages: [
    user('Has T1001 been paid?'),
    calling(call('a', 'payment_status', { id: 'T1001' })),
    result('a', { status: 'Paid' }),
    assistant('It is <co>Paid</co: 0:[0]>.'),
  ],
};

const answer = (text) => ({ ...assistant(text), meta: { finish_reason: 'stop' } });
const turns = { messages: [user('Hi'), answer('Hello.'), user('Bye'), answer('Goodbye.')] };

describe('tests in the editor', () => {
  let server;
  const editor = useEditor(async () => {
    server = await startModelServer(
      (request) => ({ ...paymentModel(request), wait: request.body.model === 'large' ? 150 : 0 }),
      { models: ['small', 'large'] },
    );
    return {
      files: { 'suite.chat.json': suite, 'finished.chat.json': finished },
      settings: {
        'testing.automaticallyOpenTestResults': 'neverOpen',
        'chatfile.endpoints': { local: { type: 'llamacpp', baseUrl: server.baseUrl } },
      },
    };
  });
  after(() => server.close());

  const shows = (text, options) => editor.page.locator('.result-summary', { hasText: text }).waitFor(options);
  const item = (text) => editor.page.locator('.test-explorer .monaco-list-row', { hasText: text }).first();
  async function runProfile(label) {
    await editor.chooseInMenu(item('suite.chat.json'), 'Execute Using Profile');
    await editor.pick(label);
  }

  it('lists cases with gutter icons, records them, and replays with no request', async () => {
    await editor.openFile('suite.chat.json');
    await editor.command('Testing: Focus on Test Explorer View');
    await runProfile('Record');
    await shows('2/4');
    await eventually(() => assert.equal(Object.keys(JSON.parse(editor.read('suite.recording.json')).tests).length, 4));
    await editor.command('Test: Clear All Results');
    await shows('2/4', { state: 'hidden' });
    await editor.command('Test: Run All Tests');
    await shows('2/4');
    assert.equal(server.requests.length, 8);
  });

  it('shows a failure at its line, and opens its transcript', async () => {
    await editor.focusText();
    await editor.page.keyboard.press('ControlOrMeta+End');
    await editor.page.locator('.testing-run-glyph').first().waitFor();
    await editor.page.locator('.test-error-content-widget', { hasText: 'Overdue' }).first().click();
    await editor.page.getByText('Open Transcript').first().waitFor();
    await editor.screenshot('testing view');
    await editor.page.getByText('Open Transcript').first().click();
    await editor.webview().getByText('And T2?').waitFor();
    await editor.screenshot('testing transcript');
    await editor.command('View: Close All Editors');
  });

  it('compares recorded variants, with citations that lead to their source', async () => {
    await editor.openFile('suite.chat.json');
    await editor.command('Chatfile: Compare Variants');
    const page = editor.webview();
    await page.locator('.cases .citation-number').nth(3).waitFor();
    const passRates = page.locator('.figures tr').first().locator('td');
    await eventually(async () => assert.deepEqual(await passRates.allInnerTexts(), ['50%', '50%']));
    assert.equal(server.requests.length, 8);
    await editor.screenshot('compare');
    await checkLooks(page);
    await page.locator('.citation-number').first().click();
    await editor.page.locator('.tab.active', { hasText: 'a paid one [small]' }).waitFor();
    // The transcript has hidden the page, which then loads anew and needs every cell again.
    await editor.page.locator('.tab', { hasText: 'Compare suite' }).click();
    await editor.webview().locator('.cases .citation-number').nth(3).waitFor();
    await editor.command('View: Close All Editors');
  });

  it('saves a finished run as a test that passes', async () => {
    await editor.openFile('finished.chat.json');
    await editor.command('Chatfile: Save as Test');
    await eventually(() => assert.deepEqual(JSON.parse(editor.read('finished.chat.json')).expect.cited, ['Paid']));
  });

  it('asks before it turns several turns into a case, and Undo brings them back', async () => {
    editor.write({ 'turns.chat.json': turns });
    await editor.openFile('turns.chat.json');
    const choose = async (name) => {
      await editor.command('Chatfile: Save as Test');
      await editor.dialog().getByText('The last 4 messages').waitFor();
      await editor.screenshot('save-as-test');
      await editor.dialog().getByRole('button', { name }).click();
    };
    const saved = () => JSON.parse(editor.read('turns.chat.json'));
    await choose('Cancel');
    await choose('Save as Test');
    await eventually(() => assert.equal(saved().cases[0].turns.length, 2));
    await editor.command('Undo');
    await editor.saveAll();
    await eventually(() => assert.deepEqual(saved(), turns));
  });

  it('compares models and grounding modes without changing the file', async () => {
    const before = editor.read('finished.chat.json');
    const passed = async (columns) => {
      await editor.webview().getByText('Passed', { exact: true }).nth(1).waitFor();
      assert.deepEqual(await editor.webview().locator('thead th').allInnerTexts(), columns);
      await editor.command('View: Close All Editors');
    };
    await editor.openFile('finished.chat.json');
    await editor.command('Chatfile: Compare Models');
    await editor.page
      .locator('.quick-input-list')
      .getByRole('checkbox', { name: /^large/ })
      .first()
      .click();
    await editor.page.locator('.quick-input-count', { hasText: '2 Selected' }).waitFor();
    await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await passed(['small', 'large']);
    await editor.openFile('finished.chat.json');
    await editor.command('Chatfile: Compare Grounding Modes');
    await passed(['native', 'inline']);
    assert.equal(editor.read('finished.chat.json'), before);
  });

  it('follows the tests of a folder that is renamed', async () => {
    editor.write({ 'before/inner.chat.json': suite });
    await editor.command('Test: Refresh Tests');
    await item(/inner.*before/).waitFor();
    await editor.command('File: Focus on Files Explorer');
    await editor.chooseInMenu(editor.page.getByRole('treeitem', { name: 'before', exact: true }), 'Rename');
    await editor.page.locator('.explorer-viewlet input').fill('after');
    await editor.page.keyboard.press('Enter');
    await editor.command('Testing: Focus on Test Explorer View');
    await item(/inner.*after/).waitFor();
    await item(/inner.*before/).waitFor({ state: 'hidden' });
  });
});

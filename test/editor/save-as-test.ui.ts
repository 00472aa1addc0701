import assert from 'node:assert/strict';
import { startModelServer } from '../support/model-server';
import { paymentCases, paymentChat, paymentModel } from '../support/payment-chat';
import { panelOf } from './support/panel';
import { useEditor } from './support/workbench';

const CHAT = { ...paymentChat, endpoint: 'local', messages: [] };
const FILES = {
  'refused.chat.json': CHAT,
  'typed.chat.json': CHAT,
  'edited.chat.json': CHAT,
  'twice.chat.json': CHAT,
  'expect.chat.json': { ...CHAT, expect: { not_contains: 'Sorry', contains: 'Overdue' } },
  'cases.chat.json': { ...CHAT, cases: paymentCases(1) },
};

describe('Save as Test, from the panel', () => {
  let server;
  const editor = useEditor(async () => {
    server = await startModelServer(paymentModel);
    const settings = {
      'testing.automaticallyOpenTestResults': 'neverOpen',
      'chatfile.endpoints': { local: { type: 'vllm', baseUrl: server.baseUrl } },
    };
    return { files: FILES, settings };
  });
  after(() => server.close());

  const { view, button, saved, open, send, setStepMode } = panelOf(editor);
  async function ask(name, { inSteps = false } = {}) {
    await open(name);
    await setStepMode(inSteps);
    await send('Has T1001 been paid?');
  }
  /** `loss` is what the dialog must say first, if anything is taken out of the file. */
  async function saveAsTest(loss) {
    await button('Save as Test').click();
    if (!loss) return;
    await editor.dialog().getByText(loss).waitFor();
    await button('Save as Test', editor.dialog()).click();
  }
  async function passesLive(name, count) {
    await editor.command('Testing: Focus on Test Explorer View');
    const item = editor.page.locator('.test-explorer .monaco-list-row', { hasText: name }).first();
    await editor.chooseInMenu(item, 'Execute Using Profile');
    await editor.pick('Live');
    await editor.page.locator('.result-summary', { hasText: `${count}/${count}` }).waitFor();
    await editor.command('Test: Clear All Results');
    await editor.page.locator('.result-summary', { hasText: /\d\/\d/ }).waitFor({ state: 'hidden' });
  }

  const DECISIONS = {
    refused: () => button('Refuse').click(),
    async typed() {
      await button('Type Result').click();
      await view().getByRole('textbox', { name: 'Result' }).fill('{"status": "Unpaid"}');
      await button('Send Result').click();
    },
    async edited() {
      await view().getByRole('textbox', { name: 'Arguments' }).fill('{"id": "T7"}');
      await button('Approve').click();
    },
  };
  for (const [kind, decide] of Object.entries(DECISIONS)) {
    it(`keeps the user's mock after a call is ${kind}, and the test passes`, async () => {
      const name = `${kind}.chat.json`;
      await ask(name, { inSteps: true });
      await decide();
      await saveAsTest('The questions become a case');
      await saved(name, ({ cases, handlers }) => assert.deepEqual([cases.length, handlers], [1, CHAT.handlers]));
      await passesLive(name, 1);
    });
  }

  it('is on disk with Auto Save off, and passes when saved again a turn later', async () => {
    await ask('twice.chat.json');
    await saveAsTest();
    await saved('twice.chat.json', ({ expect }) => assert.ok(expect.calls));
    await send('And T2?');
    await view().getByText('Unpaid').first().waitFor();
    await saveAsTest('The questions become a case');
    await saved('twice.chat.json', ({ cases }) => assert.equal(cases[0].turns.length, 2));
    await passesLive('twice.chat.json', 1);
  });

  it('keeps a written expectation, and asks before it drops one that the run fails', async () => {
    await ask('expect.chat.json');
    await saveAsTest('This run fails "contains": "Overdue"');
    await saved('expect.chat.json', ({ expect }) => assert.ok(expect.calls && expect.not_contains === 'Sorry'));
    await passesLive('expect.chat.json', 1);
  });

  it('adds a case, and leaves what the other cases send as it was', async () => {
    await ask('cases.chat.json');
    await saveAsTest();
    await saved('cases.chat.json', ({ cases, ...rest }) => {
      assert.equal(cases.length, 2);
      assert.deepEqual({ ...rest, cases: cases.slice(0, 1) }, FILES['cases.chat.json']);
    });
    await passesLive('cases.chat.json', 2);
  });
});

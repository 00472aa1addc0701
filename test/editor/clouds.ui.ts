import assert from 'node:assert/strict';
import { user } from '../support/chat';
import { converseStream } from '../support/cloud-replies';
import { startModelServer } from '../support/model-server';
import { useEditor } from './support/workbench';

describe("a cloud's endpoint", () => {
  let server;
  const editor = useEditor(async () => {
    server = await startModelServer([{ body: converseStream([[{ text: 'Signed and sealed.' }]]) }]);
    return {
      files: { 'a.chat.json': { endpoint: 'mine', temperature: 0, messages: [user('Hello')] } },
      settings: {
        'chatfile.endpoints': { mine: { type: 'bedrock', baseUrl: server.origin, region: 'eu-west-3', login: true } },
      },
      env: { AWS_PROFILE: '', AWS_ACCESS_KEY_ID: 'MADEUPID', AWS_SECRET_ACCESS_KEY: 'made-up-secret' },
    };
  });
  after(() => server.close());

  it('shows its request, and runs with the login', async () => {
    await editor.openFile('a.chat.json');
    await editor.command('Chatfile: Show Prompt');
    await editor.webview().getByRole('tab', { name: 'Request' }).click();
    await editor.webview().getByText('inferenceConfig').waitFor();
    await editor.screenshot('request to Bedrock');
    await editor.webview().getByRole('button', { name: 'Run', exact: true }).click();
    await editor.page.locator('.view-line', { hasText: 'Signed and sealed.' }).waitFor();
    await editor.runsEnded();
    assert.match(server.requests[0].headers.authorization, /Credential=MADEUPID\/\d+\/eu-west-3\/bedrock/);
  });
});

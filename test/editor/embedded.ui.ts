import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { user } from '../support/chat';
import { hubRepository, startDownloadServer } from '../support/download-server';
import { startEngineRegistry } from '../support/embedded-engine';
import { tinyModel } from '../support/tiny-model';
import { useEditor } from './support/workbench';

describe('the embedded model', () => {
  const cache = mkdtempSync(path.join(tmpdir(), 'chatfile-'));
  const weights = tinyModel();
  const half = Math.floor(weights.length / 2);
  let registry, hub;
  const editor = useEditor(async () => {
    registry = await startEngineRegistry();
    // The first request for the weights gets half of them, and then nothing more.
    hub = await startDownloadServer(
      hubRepository('org/tiny', { 'tiny-F32.gguf': weights }),
      ({ url, headers }, response) => {
        const stalls = url.endsWith('.gguf') && !headers.range;
        if (stalls) response.write(weights.subarray(0, half));
        return stalls;
      },
    );
    const chat = { endpoint: 'embedded', model: 'hf:org/tiny:F32', logit_bias: { 90: 100 }, max_tokens: 5 };
    return {
      files: { 'a.chat.json': { ...chat, messages: [user('Hi')] } },
      env: {
        XDG_CACHE_HOME: cache,
        npm_config_registry: registry.origin,
        HF_ENDPOINT: hub.origin,
        CHATFILE_THREADS: '1',
      },
    };
  });
  after(() => {
    for (const server of [registry, hub]) server.close();
    rmSync(cache, { recursive: true, force: true });
  });

  const choose = (name) => editor.dialog().getByRole('button', { name }).click();

  it('is offered to a user with no endpoint, and downloads nothing unasked', async () => {
    const panel = () => editor.webview('view');
    await editor.command('Chatfile: Open Chat');
    await panel().getByRole('button', { name: 'Use an API key' }).waitFor();
    await editor.screenshot('embedded offered');
    await panel().getByRole('button', { name: 'Run a model on this machine' }).click();
    await editor.notification('now use embedded').waitFor();
    await panel().getByRole('textbox', { name: 'Message' }).fill('Hello');
    await editor.page.keyboard.press('Enter');
    await editor
      .dialog()
      .getByText(/SmolLM3-3B-GGUF:Q4_K_M: 1\.9 GB/)
      .waitFor();
    await editor.screenshot('embedded question');
    await choose('Cancel');
    await panel().getByText('needs a download').waitFor();
    assert.deepEqual([...registry.requests, ...hub.requests], []);
  });

  it('downloads with progress, goes on after Cancel, answers, and shows its prompt', async function () {
    this.timeout(300_000);
    await editor.command('Notifications: Clear All Notifications');
    await editor.openFile('a.chat.json');
    await editor.command('Chatfile: Run');
    await choose('Download');
    const progress = editor.notification('Downloading the model');
    await progress.waitFor({ timeout: 240_000 });
    await editor.screenshot('embedded progress');
    await progress.getByRole('button', { name: 'Cancel' }).click();
    await editor.runsEnded();

    await editor.command('Chatfile: Run');
    await choose('Download');
    await editor.page.locator('.view-line', { hasText: 'ZZZZZ' }).waitFor();
    assert.equal(hub.requests.at(-1).range, `bytes=${half}-`);
    await editor.command('Chatfile: Show Prompt');
    await editor.webview().getByText('as they would be sent to embedded').waitFor();
    await editor.webview().getByText('<|im_start|>').first().waitFor();
    await editor.screenshot('embedded prompt');
  });
});

import { SAMPLE_FILES, checkLooks, resize, settingsFor } from './support/pages';
import { useEditor } from './support/workbench';

describe('with Simplified Chinese as the display language', () => {
  const editor = useEditor({
    locale: 'zh-cn',
    files: SAMPLE_FILES,
    // Nothing is sent.
    settings: settingsFor({ baseUrl: 'http://127.0.0.1:1/v1' }),
  });

  it('translates commands, the preview and the messages of the host', async () => {
    await editor.openFile('sample.chat.json');
    await editor.page.locator('.codelens-decoration').getByText('单步执行').waitFor();
    await editor.command('Chatfile: 打开预览');
    await editor.webview().getByRole('tab', { name: '提示词' }).waitFor();
    await editor.webview().getByText('引用覆盖率').first().waitFor();
    await editor.screenshot('chinese preview');
  });

  it('translates the panel, which still fits a narrow side bar', async () => {
    await editor.command('Chatfile: 打开聊天');
    await editor.webview('view').getByRole('button', { name: '发送', exact: true }).waitFor();
    await resize(editor, 'view', 300);
    await editor.screenshot('chinese panel');
    await checkLooks(editor.webview('view'));
  });
});

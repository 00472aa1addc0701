// For suites and benchmarks that look inside the preview or the panel.
import assert from 'node:assert/strict';
import axe from 'axe-core';
import { assistant, call, result, tool, user } from '../../support/chat';
import { writeReply } from '../../support/synthetic-replies';
import { eventually } from './until';

const meta = (input_tokens, output_tokens, time_ms) => ({
  model: 'scripted',
  usage: { input_tokens, output_tokens },
  time_ms,
});

/** A made-up chat that has one of everything that a page draws, in English and Chinese. */
export const SAMPLE_FILES = {
  'notes/returns.md': '# Returns\n\nIntro.\n\nAn unopened item may be returned within 30 days of delivery.\n',
  'sample.chat.json': {
    endpoint: 'scripted',
    documents: [
      {
        title: 'Returns',
        text: 'An unopened item may be returned within 30 days of delivery.',
        origin: 'notes/returns.md#L5',
      },
      { title: '配送说明', text: '订单满 99 元免运费。偏远地区的配送时间为 5 至 7 个工作日。' },
      { title: 'Gift cards', text: 'A gift card never expires.' },
    ],
    tools: [tool('daily_sales', { day: { type: 'string' } })],
    messages: [
      { role: 'system', content: 'You answer for a small shop. Be brief.' },
      user('How did we do on 29 September, and what is our returns policy?'),
      {
        role: 'assistant',
        tool_plan: 'I will look up the sales for that day.',
        tool_calls: [call('sales0001', 'daily_sales', { day: '2023-09-29' })],
        meta: meta(412, 38, 840),
      },
      result('sales0001', { date: '2023-09-29', revenue: 10000, units: 250 }),
      assistant(
        [
          'You sold <co>**250** units</co: 1:[0]> for <co>10,000</co: 1:[0]>, which is <co>40 each</co: 1:[0]>.',
          '- Returns are open <co>within *30 days* of delivery</co: 0:[0]>.\n- <co>Sealed goods only</co: 0:[0]>, and <co>no fee</co: 7:[0]>.',
          '```python\ndef average(revenue, units):\n    return revenue / units  # 40.0\n```',
        ].join('\n\n'),
        { reasoning_content: 'The figures are in the result.', meta: meta(1204, 96, 2310) },
      ),
      user('运费怎么算？'),
      assistant(
        '<co>**订单满 99 元**免运费</co: 0:[1]>。偏远地区需要<co>5 至 7 个工作日</co: 0:[1]>，请提前下单。\n\n| 金额 | 运费 |\n|---|--:|\n| 满 99 元 | 0 |',
        {
          meta: meta(1390, 54, 1180),
        },
      ),
    ],
  },
};

export const settingsFor = ({ baseUrl }) => ({
  'chatfile.endpoints': { scripted: { type: 'vllm', baseUrl, model: 'scripted' } },
  'chatfile.defaultEndpoint': 'scripted',
});

/** Drags the edge of the side bar, or the left edge of a preview, until the page is this wide. */
export async function resize(editor, kind, width) {
  const { mouse } = editor.page;
  await eventually(async () => {
    const box = await editor.webview(kind).locator('body').boundingBox();
    const off = width - box.width;
    if (Math.abs(off) <= 2) return;
    const [edge, shift] = kind === 'view' ? [box.x + box.width + 1, off] : [box.x - 1, -off];
    await mouse.move(edge, box.y - 10);
    await mouse.down();
    await mouse.move(edge + shift, box.y - 10, { steps: 2 });
    await mouse.up();
    assert.fail(`The page was ${box.width} px wide.`);
  });
}

/** Fails if axe-core finds something serious, or if anything makes the page scroll sideways. */
export async function checkLooks(view) {
  const frame = await (await view.locator('body').elementHandle()).ownerFrame();
  if (!(await frame.evaluate(() => 'axe' in window))) await frame.evaluate(axe.source);
  const { violations } = await frame.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
  const serious = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id}: ${target} ${failureSummary}`));
  assert.equal(serious.length, 0, serious.slice(0, 5).join('\n'));
  const overflow = (boxes) => Math.max(...boxes.map((box) => box.scrollWidth - box.clientWidth));
  assert.equal(await view.locator('#root, .scroller').evaluateAll(overflow), 0);
}

/** Checks a page, and saves a screenshot of it, in each theme at each width. */
export async function checkEveryLook(editor, kind, name) {
  for (const theme of ['light', 'high-contrast', 'dark']) {
    await editor.setTheme(theme);
    await editor.webview(kind).locator(`body.vscode-${theme}`).waitFor();
    for (const width of [300, 700]) {
      await resize(editor, kind, width);
      const body = editor.webview(kind).locator('body');
      await editor.screenshot(`${name} ${theme} ${width}`, body);
      await checkLooks(editor.webview(kind));
    }
  }
}

export const distanceFromEnd = (view) =>
  view
    .locator('.scroller')
    .first()
    .evaluate((box) => box.scrollHeight - box.scrollTop - box.clientHeight);

/** A scripted reply that sends `first`, and `rest` only once it is resumed. */
export function pausedAfter(first, rest) {
  const text = [first, rest];
  const events = writeReply('/chat/completions', { text }, { stream: true, model: 'scripted' }, 0);
  const sent = events.slice(0, events.findIndex((event) => event.includes(JSON.stringify(first))) + 1);
  let resume;
  const reply = {
    text,
    stallAfter: Buffer.byteLength(sent.join('')),
    resume: new Promise((resolve) => (resume = resolve)),
  };
  return { reply, resume };
}

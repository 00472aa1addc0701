// npm run record:examples [-- NAME…]: records each example on the live suite's model. Where that model cannot pass, or
// the example is for one vendor's API, the replies below stand in, and the recording is marked as scripted.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { startLiveModel } from '../test/support/live-model';
import { startModelServer, type ScriptedReply } from '../test/support/model-server';

const payment = (name: string): { name: string; arguments: object } => ({
  name,
  arguments: { transaction_id: 'T1001' },
});

const SCRIPTS: Record<string, ScriptedReply[]> = {
  payments: [{ calls: [payment('payment_status')] }, { text: 'Transaction T1001 is <co>Paid</co: 0:[0]>.' }],
  'cited-documents': [
    { text: 'The first ferry leaves <co>at 06:40</co: 0:[0]>, and <co>a bicycle costs 3 euros more</co: 0:[1]>.' },
  ],
  'sales-report': [
    {
      plan: 'I will look up the sales for 14 March 2026.',
      calls: [{ id: 'sales0001', name: 'daily_sales', arguments: { day: '2026-03-14' } }],
    },
    {
      text: 'The shop sold 312 units that day, and took 18,400 euros.',
      citations: ['312', '18,400'].map((text) => ({ text, id: 'sales0001:0' })),
    },
  ],
  handbook: [
    { calls: [{ name: 'search_handbook', arguments: { query: 'paid leave' } }] },
    { text: 'You get <co>28 days of paid leave a year</co: 0:[0]>.' },
  ],
  'shared-prompt': [
    { calls: [{ name: 'find_order', arguments: { order_id: 'A17' } }] },
    { text: 'Your city bicycle has been shipped with PostNL.' },
  ],
  'python-tools': [
    { calls: [payment('payment_status'), payment('payment_date')] },
    { text: 'Yes, T1001 was paid on 2026-03-02.' },
  ],
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SCRIPTS);
const model = process.env.CHATFILE_LIVE_MODEL === 'none' ? undefined : await startLiveModel();
try {
  for (const name of names) console.log(`${name}: ${await recordExample(name)}`);
} finally {
  await model?.stop();
}

async function recordExample(name: string): Promise<string> {
  const [file, recording] = [`examples/${name}.chat.json`, `examples/${name}.recording.json`];
  const record = async (...flags: string[]): Promise<boolean> => {
    rmSync(recording, { force: true });
    const args = ['dist/cli/main.js', 'test', file, '--record', '--trust', ...flags];
    return !(await execa(process.execPath, args, { reject: false, stdout: 'inherit' })).failed;
  };
  const namesEndpoint = readFileSync(file, 'utf8').includes('"endpoint"');
  if (
    model &&
    !namesEndpoint &&
    (await record('--endpoint', 'llamacpp', '--model', model.name, '--base-url', model.baseUrl))
  )
    return model.name;

  const server = await startModelServer(SCRIPTS[name]!);
  const passed = await record('--base-url', server.baseUrl, ...(namesEndpoint ? [] : ['--model', 'scripted'])).finally(
    server.close,
  );
  if (!passed) throw new Error(`The script for ${name} does not pass.`);
  writeFileSync(recording, readFileSync(recording, 'utf8').replace(/^( *)"exchanges"/m, '$1"scripted": true,\n$&'));
  return 'scripted';
}

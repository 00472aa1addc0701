import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { toJson, toPlain } from '../../src/json/value';
import { runChat } from '../../src/run/loop';
import { assistant, call, calling, chatOf, result, tool, user } from '../support/chat';

const tools = [tool('pay', { id: { type: 'string' } })];
const asking = { messages: [user('Pay T1.')], tools };
const pay = (id, args = `{"id": "${id}"}`) => ({ id, name: 'pay', arguments: args });
const pendingOn = (...ids) => ({
  tools,
  messages: [user('Pay.'), calling(...ids.map((id) => call(id, 'pay', { id })))],
});

/** Runs a chat against scripted replies. Every call runs `work`, which has effects. */
async function run(file, replies = [], { work = (args) => `paid ${args.id}`, permission, onEvent, ...options } = {}) {
  const ran = [];
  const handler = {
    hasEffects: true,
    permission,
    run: async (args, signal) => {
      ran.push(args.get('id'));
      return { ok: true, value: { result: toJson(await work(toPlain(args), signal)), crashed: false } };
    },
  };
  const script = [...replies];
  async function* send() {
    const { failure, ...reply } = script.shift();
    yield failure
      ? { type: 'failure', failure }
      : { type: 'reply', reply: { content: '', plan: '', reasoning: '', calls: [], finish: 'stop', ...reply } };
  }
  const events = [];
  for await (const event of runChat(chatOf(file), {
    endpoint: async () => ({ ok: true, value: { name: 'scripted', send } }),
    handlers: { find: async () => handler },
    approve: async () => false,
    signal: new AbortController().signal,
    ...options,
  })) {
    events.push(event);
    await onEvent?.(event, ran);
  }
  const { outcome, chat } = events.at(-1);
  const notes = events.filter(({ type }) => type === 'note').map(({ message }) => message);
  return { outcome, ran, notes, messages: chat.messages.map(({ raw }) => toPlain(raw)) };
}

describe('a run', () => {
  test('calls a tool, answers, and remembers what it cited', async () => {
    const { outcome, messages } = await run(asking, [
      { plan: 'Pay it.', calls: [pay('T1')] },
      { content: '<co>Paid</co: 0:[0]>.' },
    ]);
    expect(outcome).toEqual({ status: 'answered' });
    expect(messages.slice(1)).toMatchObject([
      { tool_plan: 'Pay it.', tool_calls: [call('T1', 'pay', { id: 'T1' })], meta: { started: ['T1'] } },
      { role: 'tool', tool_call_id: 'T1', name: 'pay', content: 'paid T1' },
      { content: '<co>Paid</co: 0:[0]>.', meta: { cited: { '0:0': expect.stringMatching(/^[\da-f]{8}$/) } } },
    ]);
  });

  test('does nothing on a finished answer', async () => {
    expect((await run([user('a'), assistant('b')])).outcome).toEqual({ status: 'finished' });
  });

  test('as a step, makes one request or answers the calls, and needs no endpoint for the second', async () => {
    expect(await run(asking, [{ calls: [pay('T1')] }], { step: true })).toMatchObject({
      outcome: { status: 'stepped' },
      ran: [],
    });
    expect(await run(pendingOn('a'), [], { step: true, endpoint: undefined })).toMatchObject({
      outcome: { status: 'stepped' },
      ran: ['a'],
    });
  });

  test('fails at max_steps', async () => {
    const { outcome, ran } = await run({ ...asking, max_steps: 2 }, [{ calls: [pay('a')] }, { calls: [pay('b')] }]);
    expect({ kind: outcome.failure.kind, ran }).toEqual({ kind: 'limit', ran: ['a', 'b'] });
  });

  test('runs no call of a turn that is past the limit', async () => {
    const { outcome, ran } = await run(pendingOn(...Array.from({ length: 5001 }, (_, i) => `c${i}`)));
    expect({ ran, ...outcome.failure }).toEqual({
      ran: [],
      ok: false,
      kind: 'limit',
      message: expect.stringContaining('5000'),
    });
  });

  test('keeps finished steps after a failure, and goes on without repeating them', async () => {
    const first = await run(asking, [{ calls: [pay('a')] }, { failure: { kind: 'interrupted', message: 'cut' } }]);
    expect(first.messages).toHaveLength(3);
    expect(await run({ tools, messages: first.messages }, [{ content: 'Done.' }])).toMatchObject({
      outcome: { status: 'answered' },
      ran: [],
    });
  });

  test('completes a prefix in place', async () => {
    const { messages } = await run([user('a'), assistant('Once', { prefix: true })], [{ content: ' more.' }]);
    expect(messages.slice(1)).toMatchObject([{ content: 'Once more.', prefix: false }]);
  });

  test('continues a final message once', async () => {
    const { messages } = await run({ messages: [user('Q'), assistant('Well')], continue_final_message: true }, [
      { content: ', yes.' },
    ]);
    expect((await run({ messages, continue_final_message: true })).outcome.status).toBe('finished');
  });

  test("does not take Command A's call for its documents to a handler or the user", async () => {
    const calls = [{ name: 'direct-injected-document', arguments: '{}' }];
    const { outcome, ran } = await run({ messages: [user('Q')], documents: ['D'] }, [{ calls }, { content: 'A' }]);
    expect([outcome.status, ran]).toEqual(['answered', []]);
  });

  test('says so when a forced call does not come', async () => {
    expect((await run({ ...asking, tool_choice: 'any' }, [{ content: 'No.' }])).notes).toEqual([
      expect.stringMatching(/no tool call/),
    ]);
    expect((await run({ ...asking, tool_choice: 'any' }, [{ calls: [pay('a')] }, { content: 'Done.' }])).notes).toEqual(
      [],
    );
  });

  test.each([
    ['a call cut by the token limit', { calls: [pay('a')], finish: 'length' }],
    ['reasoning cut by the token limit', { reasoning: 'Hm', finish: 'length' }],
    ['an empty reply', {}],
  ])('writes and runs nothing for %s', async (_, reply) => {
    expect(await run(asking, [reply])).toMatchObject({
      outcome: { status: 'failed' },
      ran: [],
      messages: asking.messages,
    });
  });
});

describe('calls', () => {
  test('get ids of their own where the model gives none or repeats one', async () => {
    const { messages } = await run(asking, [{ calls: [pay('a'), pay('a'), pay(undefined)] }], { step: true });
    expect(messages[1].tool_calls.map(({ id }) => id)).toEqual(['a', 'call00001', 'call00002']);
  });

  test.each([
    [{ ...pay('a'), name: 'steal' }, /Unknown tool "steal". The tools are: pay/],
    [pay('a', '{"id": '), /not a valid JSON object/],
    [pay('a', '{"id": 5}'), /"id" must be a string/],
  ])('that are faulty get an error to read: %j', async (faulty, error) => {
    const { outcome, messages, ran } = await run(asking, [{ calls: [faulty] }, { content: 'Sorry.' }]);
    expect({ outcome, ran }).toEqual({ outcome: { status: 'answered' }, ran: [] });
    expect(messages[2].content.error).toMatch(error);
  });

  test('run together, and are saved as they finish, in call order', async () => {
    const saved = [];
    const { messages } = await run(pendingOn('slow', 'fast'), [], {
      step: true,
      work: async ({ id }) => {
        while (id === 'slow' && saved.length === 0) await sleep(1);
        return id;
      },
      onEvent: ({ change }) => change?.type === 'insert' && saved.push(change.message.get('content')),
    });
    expect(saved).toEqual(['fast', 'slow']);
    expect(messages.slice(2).map(({ content }) => content)).toEqual(['slow', 'fast']);
  });

  test('run at most eight at once', async () => {
    let running = 0;
    let most = 0;
    const work = async () => {
      most = Math.max(most, ++running);
      await sleep(50);
      return running--;
    };
    const { ran } = await run(pendingOn(...'abcdefghijklmnop'), [], { step: true, work });
    expect([ran.length, most]).toEqual([16, 8]);
  });

  test('do not start until the listener has saved that they have', async () => {
    let ranWhileSaving;
    const onEvent = async ({ change }, ran) => {
      if (change?.path?.[1] !== 'started') return;
      await sleep(20);
      ranWhileSaving = [...ran];
    };
    await run(pendingOn('a'), [], { step: true, onEvent });
    expect(ranWhileSaving).toEqual([]);
  });

  test('that were stopped are not run again unless a person says so', async () => {
    const stop = new AbortController();
    const work = ({ id }, signal) => (id === 'a' ? id : sleep(60_000, id, { signal }));
    const onEvent = ({ type }, ran) => type === 'call-finished' && ran.length > 0 && setTimeout(() => stop.abort(), 20);
    const stopped = await run(pendingOn('a', 'b'), [], { work, onEvent, signal: stop.signal });
    expect(stopped.outcome.failure.kind).toBe('stopped');
    const file = { tools, messages: stopped.messages };
    expect(await run(file)).toMatchObject({
      outcome: { status: 'pending', calls: [{ reason: 'interrupted' }] },
      ran: [],
    });
    expect((await run(file, [], { step: true, decide: async () => ({ action: 'run' }) })).ran).toEqual(['b']);
  });

  test.each([
    ['tools-off', { tool_choice: 'none' }, {}],
    ['no-handler', {}, { handlers: { find: async () => undefined } }],
    ['not-approved', {}, { permission: { summary: 'pays' } }],
  ])('stay pending: %s', async (reason, keys, options) => {
    const { outcome, ran, messages } = await run({ ...pendingOn('a'), ...keys }, [], options);
    expect({ outcome, ran }).toMatchObject({ outcome: { status: 'pending', calls: [{ reason }] }, ran: [] });
    expect(messages).toEqual(pendingOn('a').messages);
  });

  test.each([
    [{ action: 'run', arguments: toJson({ id: 'b' }) }, 'paid b', { id: 'b' }],
    [{ action: 'run', arguments: toJson({ id: 5 }) }, { error: expect.stringMatching(/Invalid/) }, { id: 5 }],
    [{ action: 'answer', result: 'typed' }, 'typed', { id: 'a' }],
    [{ action: 'refuse' }, { error: 'The user refused this call.' }, { id: 'a' }],
  ])('follow a review: %j', async (decision, content, args) => {
    const { messages } = await run(pendingOn('a'), [], { step: true, review: true, decide: async () => decision });
    expect(messages.slice(1)).toMatchObject([calling(call('a', 'pay', args)), result('a', content)]);
  });

  test('Stop does not wait for a person', async () => {
    const { outcome } = await run(pendingOn('a'), [], {
      review: true,
      decide: () => new Promise(() => {}),
      signal: AbortSignal.timeout(20),
    });
    expect(outcome.failure.kind).toBe('stopped');
  });
});

describe('a turn of hundreds of real calls', () => {
  const ids = Array.from({ length: 400 }, (_, n) => `c${n}`);

  test('marks each before it starts, with far fewer changes than calls', async () => {
    const marks = [];
    const onEvent = ({ type, change, call }) => {
      if (type === 'change' && change.type === 'set') marks.push(change.value);
      if (type === 'call-started') expect(marks.at(-1)).toContain(call.id);
    };
    const { messages } = await run(pendingOn(...ids), [], { step: true, onEvent });
    expect(messages.slice(2).map(({ tool_call_id }) => tool_call_id)).toEqual(ids);
    expect(marks.length).toBeLessThan(30);
  });

  test('leaves no mark on a call that Stop kept from starting', async () => {
    const controller = new AbortController();
    const onEvent = ({ type, call }) => type === 'call-finished' && call.id === 'c200' && controller.abort();
    const file = { ...pendingOn(...ids), parallel_tool_calls: false };
    const { messages, ran } = await run(file, [], { signal: controller.signal, onEvent });
    expect(messages[1].meta.started).toEqual(ran);
  });
});

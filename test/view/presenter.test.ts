import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readChatFile } from '../../src/chat/read';
import { standalone } from '../../src/load/loader';
import { createPresenter } from '../../src/view/presenter';
import { RunPresenter } from '../../src/view/run';
import { StreamCursor } from '../../src/view/stream';
import { assistant, user } from '../support/chat';

const RUNNING = { running: true, calls: [], notes: [] };
const replyOf = (content = '') => ({ reasoning: '', plan: '', content, calls: [] });
const rowsOf = (update) => update.rows?.turns?.map(([row]) => row);

function pageWanting(from, to) {
  const presenter = createPresenter();
  const runPresenter = new RunPresenter();
  presenter.want({ documents: [[0, 16]], turns: [[from, to]] });
  let summary;
  const update = async (value, run = undefined, reply = undefined) => {
    const ofFile = await presenter.update(
      standalone(readChatFile(typeof value === 'string' ? value : JSON.stringify(value))),
    );
    summary = ofFile.summary ?? summary;
    return { ...ofFile, ...runPresenter.update(run, reply, summary) };
  };
  return { presenter, update };
}

describe('what a page is sent', () => {
  const messages = Array.from({ length: 100 }, (_, i) => user(`Message ${i}`));

  test('only the rows that it wants, and each only once', async () => {
    const { presenter, update } = pageWanting(98, 110);
    expect(rowsOf(await update(messages))).toEqual([98, 99]);
    expect(await update(messages)).toEqual({});
    presenter.want({ documents: [], turns: [[97, 99]] });
    expect(rowsOf(await update(messages))).toEqual([97]);
    presenter.want({ documents: [], turns: [[97, 100]] });
    expect(rowsOf(await update(messages))).toEqual([99]);
  });

  test('for a keystroke, only the row that it changed', async () => {
    const { update } = pageWanting(0, 100);
    await update(messages);
    const sent = await update(messages.with(40, user('Message 40!')));
    expect(Object.keys(sent)).toEqual(['rows']);
    expect(rowsOf(sent)).toEqual([40]);
  });

  test('for a half-typed file, its problem, while the rows stay', async () => {
    const { update } = pageWanting(0, 10);
    await update([user('a')]);
    expect(await update('[\n{"role": "user", "content": "a}]')).toEqual({
      problem: expect.objectContaining({ line: 2 }),
    });
    expect(await update([user('a')])).toEqual({ problem: null });
  });

  test('for a token, only the token', async () => {
    const { update } = pageWanting(0, 100);
    const reply = replyOf('Hello');
    await update(messages, RUNNING, reply);
    reply.content += ' there';
    expect(await update(messages, RUNNING, reply)).toEqual({
      stream: { ...replyOf(' there'), restart: false, cited: [] },
    });
  });

  test('a reply that reaches the file replaces its stream in the same update', async () => {
    const { update } = pageWanting(0, 10);
    const reply = replyOf('Hi');
    await update([user('a')], RUNNING, reply);
    const sent = await update([user('a'), assistant('Hi')], RUNNING, reply);
    expect([sent.stream, rowsOf(sent)]).toEqual([null, [1]]);
  });

  test('a reply that is in the file when it is first seen is not streamed too', async () => {
    const { update } = pageWanting(0, 10);
    await update([user('a')], RUNNING);
    expect((await update([user('a'), assistant('Hi')], RUNNING, replyOf('Hi'))).stream).toBeFalsy();
  });

  test('a reply keeps its stream while a retry hides the row that it has reached', async () => {
    const { update } = pageWanting(0, 10);
    const [run, reply] = [{ ...RUNNING, turnsKept: 1 }, replyOf('Hi')];
    await update([user('a')], run, reply);
    expect(await update([user('a'), assistant('Hi')], run, reply)).not.toHaveProperty('stream');
  });

  test('a stream that was hidden by an answer in the file comes back whole', async () => {
    const { update } = pageWanting(0, 10);
    const reply = replyOf('Hello');
    await update([user('a')], RUNNING, reply);
    await update([user('a'), assistant('Typed')], RUNNING, reply);
    reply.content += ' there';
    expect((await update([user('a')], RUNNING, reply)).stream).toMatchObject({ content: 'Hello there', restart: true });
  });

  test('any JSON at all can be shown', async () => {
    const key = fc.constantFrom(
      'role',
      'content',
      'tool_calls',
      'function',
      'name',
      'meta',
      'type',
      'text',
      'data',
      '__proto__',
    );
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(null, 1, '', 'assistant', 'tool', 'image', '<co>a</co: 0:[0]>'),
        fc.array(tie('value')),
        fc.dictionary(key, tie('value')),
      ),
    }));
    const message = fc.record({
      role: fc.constantFrom('user', 'assistant', 'tool', 7),
      content: value,
      tool_calls: value,
      meta: value,
    });
    await fc.assert(
      fc.asyncProperty(
        fc.record({ messages: fc.array(fc.oneof(message, value)), documents: value, tools: value }),
        async (chat) => {
          const sent = await pageWanting(0, 16).update(chat);
          expect(rowsOf(sent)?.length ?? 0).toBe(sent.summary.counts.turns);
        },
      ),
      { seed: 7, numRuns: 200 },
    );
  });
});

describe('a stream', () => {
  function shownAfterEach(chunks) {
    const reply = replyOf();
    const cursor = new StreamCursor(reply);
    let shown = '';
    return [...chunks, undefined].map((chunk, i) => {
      reply.content += chunk ?? '';
      // A page that opens late has missed some.
      if (chunk && i % 5 > 0) cursor.hear({ type: 'text', kind: 'content', text: chunk });
      return (shown += cursor.advance(chunk === undefined)?.content ?? '');
    });
  }

  test('gives each cited span once, when its tag closes', () => {
    const reply = replyOf('');
    const cursor = new StreamCursor(reply);
    const cited = ['It is <co>250', '</co: 0:[1]>', ' units.'].map((chunk) => {
      reply.content += chunk;
      return cursor.advance(false).cited;
    });
    expect(cited).toEqual([[], [{ kind: 'content', start: 6, end: 9 }], []]);
  });

  test('never shows half a tag', () => {
    const shown = shownAfterEach([...'It is <co>250</co: 0:[1,2]>.']);
    expect(shown.filter((text) => !'It is 250.'.startsWith(text))).toEqual([]);
    expect(shown.at(-1)).toBe('It is 250.');
  });

  test('stopped inside a tag, shows none of it; stopped inside code, loses nothing', () => {
    expect(shownAfterEach(['<co>250</co: 0:[']).at(-1)).toBe('250');
    expect(shownAfterEach(['Use `npm']).at(-1)).toBe('Use `npm');
  });
});

import { describe, expect, it } from 'vitest';
import { readChat } from '../../src/chat/read';
import { problem } from '../../src/common/result';
import { createEndpoint } from '../../src/endpoints/endpoint';
import { fetchFrom } from '../../src/http/service';
import { toJson } from '../../src/json/value';
import { resolveTarget } from '../../src/profiles/target';
import { Recorder } from '../../src/testing/recorder';
import { replayingEndpoint } from '../../src/testing/replay';

const asking = (content) => readChat(toJson({ endpoint: 'vscode', messages: [{ role: 'user', content }] }));
const chat = asking('Hello');
const target = resolveTarget(chat).value;
const endpointOf = (service, options = {}) => createEndpoint(target, { fetch: fetchFrom(service), ...options });

async function lastEvent(endpoint, asked = chat, signal = new AbortController().signal) {
  let last;
  for await (last of endpoint.send(asked, signal));
  return last;
}

describe('an endpoint with no URL', () => {
  it('is recorded and replayed, and a changed chat makes the take stale', async () => {
    const recorder = new Recorder(target);
    async function* service() {
      yield { type: 'text', text: 'Looking.' };
      yield { type: 'call', id: 'a', name: 'status', input: { id: 'T1' } };
      yield { type: 'end', model: 'copilot/small' };
    }
    const live = await lastEvent(endpointOf(service, { tap: (fetch, secrets) => recorder.tapFetch(fetch, secrets) }));
    expect(live.reply).toMatchObject({ content: 'Looking.', calls: [{ name: 'status', arguments: '{"id":"T1"}' }] });

    const replaying = replayingEndpoint(chat, recorder.take(1), { choice: {} }).value;
    expect(await lastEvent(replaying)).toEqual(live);
    expect((await lastEvent(replaying, asking('Goodbye'))).failure.kind).toBe('stale');
  });

  it('fails with the reason of a service that throws', async () => {
    const { failure } = await lastEvent(endpointOf(() => Promise.reject(new Error('Out of quota'))));
    expect(failure.message).toMatch(/^"vscode" reported an error: Out of quota/);
  });

  it("passes a service's own problem on as it is", async () => {
    const own = problem('limit', 'The chat is longer than the context. Shorten it.');
    async function* service() {
      yield { type: 'text', text: 'So far' };
      yield own;
    }
    expect((await lastEvent(endpointOf(service))).failure).toEqual(own);
  });

  it('stops although the service never answers', async () => {
    const stop = new AbortController();
    const service = () => new Promise(() => stop.abort());
    expect((await lastEvent(endpointOf(service), chat, stop.signal)).failure.kind).toBe('stopped');
  });
});

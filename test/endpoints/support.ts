import { onTestFinished } from 'vitest';
import { cliFetch } from '../../src/cli/fetch';
import { createEndpoint } from '../../src/endpoints/endpoint';
import { buildRequest } from '../../src/endpoints/request';
import { resolveTarget } from '../../src/profiles/target';
import { chatOf, user } from '../support/chat';
import { startModelServer } from '../support/model-server';

export const HELLO = { messages: [user('Hello')] };

/** The request that a file gives on an endpoint, with its body parsed as `json`. */
export function requestFor(endpoint, file, choice = {}) {
  const chat = chatOf(file);
  const request = buildRequest(chat, resolveTarget(chat, { endpoint, ...choice }).value).value;
  return { ...request, json: JSON.parse(request.body) };
}

/** What the keys become, beside those of every request. */
export function settingsFor(endpoint, keys) {
  const { json, notes } = requestFor(endpoint, { ...HELLO, ...keys });
  const settings = Object.entries(json).filter(([key]) => !/^(?:model|messages|stream|tools)/.test(key));
  return {
    settings: Object.fromEntries(settings),
    leftOut: notes.flatMap((note) => /^"(\w+)" was left out/.exec(note)?.[1] ?? []),
  };
}

/** A scripted server that lasts for one test. */
export async function serve(script, options) {
  const server = await startModelServer(script, options);
  onTestFinished(server.close);
  return server;
}

/** Makes one request, and gives its events with the last one's reply or failure. */
export async function send(
  endpoint,
  file,
  { baseUrl = 'http://127.0.0.1:1/v1', definitions, signal, onEvent, ...options },
) {
  const chat = chatOf(file);
  const target = resolveTarget(chat, { endpoint, baseUrl, definitions }).value;
  const events = [];
  for await (const event of createEndpoint(target, { fetch: cliFetch, ...options }).send(
    chat,
    signal ?? new AbortController().signal,
  )) {
    events.push(event);
    onEvent?.(event);
  }
  const shown = (kind) =>
    events.map((event) => (event.type === 'text' && event.kind === kind ? event.text : '')).join('');
  return { events, shown, reply: events.at(-1).reply, failure: events.at(-1).failure };
}

/** Gives a body with no network, cut at these byte offsets. */
export function replaying(body, cuts = [], status = 200) {
  const bytes = Buffer.from(body);
  const edges = [0, ...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  async function* chunks() {
    for (let i = 1; i < edges.length; i++) yield bytes.subarray(edges[i - 1], edges[i]);
  }
  return { fetch: async () => ({ status, headers: new Headers(), body: chunks() }), retries: false };
}

/** A stream of these payloads. */
export const stream = (...payloads) => payloads.map((payload) => `data: ${JSON.stringify(payload)}\n\n`).join('');

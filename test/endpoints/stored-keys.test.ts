import { afterEach, expect, test, vi } from 'vitest';
import { readChat } from '../../src/chat/read';
import { resolveTarget } from '../../src/profiles/target';
import { Keys } from '../../src/vscode/endpoints/keys';

const GATEWAY = 'https://gateway.test';

function targetNamed(endpoint, definition) {
  const definitions = new Map(definition && [[endpoint, { type: 'openai', baseUrl: `${GATEWAY}/v1`, ...definition }]]);
  return resolveTarget(readChat([]), { endpoint, definitions }).value;
}

/** `entries` stands in for the editor's secret storage. */
function keysFor(targets, stored = {}) {
  const entries = new Map(Object.entries(stored));
  const secrets = {
    keys: async () => [...entries.keys()],
    get: async (entry) => entries.get(entry),
    store: vi.fn(async (entry, value) => void entries.set(entry, value)),
    delete: async (entry) => void entries.delete(entry),
  };
  const keys = new Keys(secrets, () => targets);
  return { keys, secrets, all: () => Promise.all(targets.map((target) => keys.find(target))) };
}

const [a, b] = [targetNamed('a', {}), targetNamed('b', {})];

afterEach(() => vi.unstubAllEnvs());

test('two endpoints on one host each keep their own key', async () => {
  const { keys, all } = keysFor([a, b], { 'other-feature': 'x' });
  await keys.store(a, 'key-a');
  expect(await all()).toEqual(['key-a', undefined]);
  await keys.store(b, 'key-b');
  expect(await all()).toEqual(['key-a', 'key-b']);
  const stored = await keys.list();
  expect(stored.map(({ label }) => label)).toEqual([`a · ${GATEWAY}`, `b · ${GATEWAY}`]);
  await keys.forget(stored[0]);
  expect(await all()).toEqual([undefined, 'key-b']);
});

test('a key of version 0.2 stays with the endpoints that had it, and goes to no later one', async () => {
  const targets = [a, b, targetNamed('mistral')];
  const { keys, all } = keysFor(targets, { [GATEWAY]: 'old', 'https://api.mistral.ai': 'vendor' });
  await keys.store(b, 'new');
  targets.push(targetNamed('later', {}));
  expect(await all()).toEqual(['old', 'new', 'vendor', undefined]);
});

test('it does not hide the key that a neighbour has in the environment', async () => {
  vi.stubEnv('OWN_KEY', 'own');
  const { all } = keysFor([a, targetNamed('b', { apiKeyEnv: 'OWN_KEY' })], { [GATEWAY]: 'old' });
  expect(await all()).toEqual(['old', 'own']);
});

test('it waits for an endpoint at its origin, and outlives a failed move', async () => {
  const targets = [];
  const { keys, secrets, all } = keysFor(targets, { [GATEWAY]: 'old' });
  expect(await keys.list()).toMatchObject([{ label: GATEWAY }]);
  targets.push(a);
  secrets.store.mockRejectedValueOnce(new Error('The keyring is locked.'));
  await expect(keys.upgrade()).rejects.toThrow('locked');
  expect(await all()).toEqual(['old']);
});

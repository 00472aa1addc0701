import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { requestImporter } from '../../src/convert/in/request';
import { IMPORTERS, protocolOf } from '../../src/endpoints/registry';
import { adjustmentsFor } from '../../src/endpoints/request';
import { toJson } from '../../src/json/value';
import { profileAt, PROFILES } from '../../src/profiles/profiles';
import { resolveTarget } from '../../src/profiles/target';
import { chatOf, user } from '../support/chat';
import { HELLO, requestFor } from './support';

describe("vendors' names", () => {
  const names = Object.values(PROFILES).flatMap(({ name, protocol }) => [name, protocol]);
  const quoted = `'(?:${names.join('|')})'`;
  const comparison = new RegExp(
    `(?:[=!]==|case|includes\\(|startsWith\\() ?${quoted}|${quoted} [=!]==|${quoted}\\]\\.includes|\\.test\\([\\w.?]*profile\\.(?:name|protocol)\\)`,
  );

  it.each([
    "profile.name === 'ollama'",
    "case 'cohere':",
    "['openai', 'mistral'].includes(protocol)",
    '/^vllm/.test(target.profile.name)',
  ])('count as compared in %s', (line) => expect(line).toMatch(comparison));

  it("are compared only in a protocol's folder or the profiles", () => {
    const root = new URL('../../src/', import.meta.url);
    // The last two read and write the calls of each kind of template, as a protocol's folder does for its API.
    const owners = /^(?:profiles|endpoints\/[^/]+|prompt\/output|prompt\/grammar)\/|generated\//;
    const files = readdirSync(root, { recursive: true })
      .map((path) => path.replaceAll('\\', '/'))
      .filter((path) => /\.tsx?$/.test(path) && !owners.test(path));
    const found = files.flatMap((path) =>
      readFileSync(new URL(path, root), 'utf8')
        .split('\n')
        .flatMap((line) => (comparison.test(line) ? `${path}: ${line.trim()}` : [])),
    );
    expect(files.length).toBeGreaterThan(100);
    expect(found, 'Add a member to Profile or Protocol, and read that').toEqual([]);
  });
});

it.each(Object.values(PROFILES))('the profile $name agrees with its protocol on what is sent', (profile) => {
  expect(protocolOf(profile).sends).toBe(profile.sendsPrompt ? 'prompt' : 'messages');
});

it.each([...new Set(IMPORTERS.map(({ endpoint }) => endpoint))])('a request to %s is known by its URL', (endpoint) => {
  const { url, json } = requestFor(endpoint, HELLO);
  expect(profileAt(new URL(url)).name).toBe(endpoint);
  const { route } = protocolOf(PROFILES[endpoint]).importer;
  expect(requestImporter(toJson(json), new URL(url).pathname).route).toBe(route);
});

describe('a builder', () => {
  const reported = (file) => {
    const chat = chatOf(file);
    return adjustmentsFor(chat, resolveTarget(chat).value).map(({ kind, path }) => [kind, path.join('/')]);
  };

  it("reports a changed setting under the file's spelling of it", () => {
    expect(reported({ endpoint: 'cohere', ...HELLO, p: 1, store: true })).toEqual([
      ['setting', 'store'],
      ['setting', 'p'],
    ]);
    const thinking = { endpoint: 'anthropic', ...HELLO, reasoning_effort: 'low', k: 3 };
    expect(reported(thinking)).toEqual([['setting', 'k']]);
  });

  it('reports lost content at its place', () => {
    const messages = [{ role: 'developer', content: 'Be brief.' }, user([{ type: 'video_url' }])];
    expect(reported({ endpoint: 'mistral', messages })).toEqual([['content', 'messages/1/content/0']]);
  });
});

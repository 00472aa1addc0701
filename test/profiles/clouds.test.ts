// No request here leaves the process: `fetch` is a stand-in, and a key is given so that no login starts.
import path from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { listModels } from '../../src/endpoints/models';
import { authenticate } from '../../src/endpoints/send';
import { resolveTarget } from '../../src/profiles/target';
import { HELLO, replaying, requestFor } from '../endpoints/support';
import { chatOf } from '../support/chat';
import { folderWith } from '../support/cli';

const targetOf = (choice) => resolveTarget(chatOf(HELLO), { env: {}, ...choice }).value;
const defined = (definition) => ({ endpoint: 'mine', definitions: new Map([['mine', definition]]) });
const PROJECT = { GOOGLE_CLOUD_PROJECT: 'p' };

it.each([
  [
    'vertex',
    'gemini-3',
    PROJECT,
    'aiplatform.googleapis.com/v1beta1/projects/p/locations/global/publishers/google/models/gemini-3:streamGenerateContent?alt=sse',
  ],
  [
    'vertex',
    'claude-a@1',
    { ...PROJECT, GOOGLE_CLOUD_LOCATION: 'eu' },
    'aiplatform.eu.rep.googleapis.com/v1/projects/p/locations/eu/publishers/anthropic/models/claude-a@1:streamRawPredict',
  ],
  [
    'vertex',
    'claude-a',
    { ...PROJECT, CLOUD_ML_REGION: 'us-east5' },
    'us-east5-aiplatform.googleapis.com/v1/projects/p/locations/us-east5/publishers/anthropic/models/claude-a:streamRawPredict',
  ],
  [
    'bedrock',
    'a:0',
    { AWS_REGION: 'eu-west-1' },
    'bedrock-runtime.eu-west-1.amazonaws.com/model/a%3A0/converse-stream',
  ],
  ['bedrock', 'a', { AWS_REGION: 'example.com/' }, 'bedrock-runtime.us-east-1.amazonaws.com/model/a/converse-stream'],
])('%s has its address for %s from %j', (endpoint, model, env, url) => {
  expect(requestFor(endpoint, HELLO, { model, env }).url).toBe(`https://${url}`);
});

it.each([
  [{ endpoint: 'bedrock' }, true],
  [defined({ type: 'bedrock', baseUrl: 'https://vpce-1-a.bedrock-runtime.eu-west-1.vpce.amazonaws.com' }), true],
  [defined({ type: 'bedrock', baseUrl: 'http://bedrock-runtime.eu-west-1.amazonaws.com' }), false],
  [defined({ type: 'vertex', baseUrl: 'https://aiplatform.googleapis.com.example.com' }), false],
  [defined({ type: 'vertex', apiKeyEnv: 'MINE' }), false],
  [{ endpoint: 'vertex', baseUrl: 'http://127.0.0.1:1' }, false],
])('the login is used only where the user means it to be: %#', (choice, logsIn) => {
  expect(targetOf(choice).login !== undefined).toBe(logsIn);
});

describe('the headers of a request', () => {
  const headersOf = (target, key?) => authenticate(`${target.baseUrl}/models/m:route`, '{}', target, { key });

  it.each([
    ['AIza-made-up', { 'x-goog-api-key': 'AIza-made-up' }],
    ['ya29.made-up', { authorization: 'Bearer ya29.made-up' }],
  ])('to Vertex hold the key %s as its kind needs', async (key, headers) => {
    expect((await headersOf(targetOf({ endpoint: 'vertex', env: PROJECT }), key)).value.headers).toMatchObject(headers);
  });

  it('to Vertex need a project', async () => {
    expect((await headersOf(targetOf({ endpoint: 'vertex' }), 'ya29.made-up')).message).toContain(
      'GOOGLE_CLOUD_PROJECT',
    );
  });

  it.each([undefined, 'made-up-key'])(
    "to Bedrock, with the key %s, are for the region in the user's AWS settings",
    async (key) => {
      const folder = folderWith({
        config: '[default]\nregion = eu-west-3\naws_access_key_id = ID\naws_secret_access_key = made-up\n',
      });
      for (const name of Object.keys(process.env)) if (/^AWS_(?!EC2)/.test(name)) vi.stubEnv(name, undefined);
      vi.stubEnv('AWS_CONFIG_FILE', path.join(folder, 'config'));
      vi.stubEnv('AWS_SHARED_CREDENTIALS_FILE', path.join(folder, 'none'));
      onTestFinished(() => vi.unstubAllEnvs());
      const { url, headers } = (await headersOf(targetOf({ endpoint: 'bedrock' }), key)).value;
      expect(new URL(url).host).toBe('bedrock-runtime.eu-west-3.amazonaws.com');
      expect(headers.authorization).toContain(key ?? '/eu-west-3/bedrock/');
    },
  );
});

it.each([
  [
    { endpoint: 'gemini-native' },
    {
      'generativelanguage.googleapis.com/v1beta/models': { models: [{ name: 'models/a' }], nextPageToken: 't' },
      'generativelanguage.googleapis.com/v1beta/models?pageToken=t': {
        models: [{ name: 'models/b', supportedGenerationMethods: ['embedContent'] }],
      },
    },
    ['a'],
  ],
  [
    { endpoint: 'vertex', env: PROJECT },
    {
      'aiplatform.googleapis.com/v1beta1/publishers/google/models': {
        publisherModels: [{ name: 'publishers/google/models/gemini-3' }, { name: 'publishers/google/models/veo' }],
      },
      'aiplatform.googleapis.com/v1beta1/publishers/anthropic/models': {
        publisherModels: [{ name: 'publishers/anthropic/models/claude-a' }],
      },
    },
    ['gemini-3', 'claude-a'],
  ],
  [
    { endpoint: 'bedrock', env: { AWS_REGION: 'eu-west-1' } },
    {
      'bedrock.eu-west-1.amazonaws.com/inference-profiles': {
        inferenceProfileSummaries: [{ inferenceProfileId: 'eu.a' }],
      },
      'bedrock.eu-west-1.amazonaws.com/foundation-models?byOutputModality=TEXT&byInferenceType=ON_DEMAND': {
        modelSummaries: [{ modelId: 'b' }],
      },
    },
    ['eu.a', 'b'],
  ],
])('%j lists its models', async (choice, pages, names) => {
  const fetch = (url) => replaying(JSON.stringify(pages[url.replace('https://', '')])).fetch();
  expect((await listModels(targetOf(choice), { fetch, key: 'made-up' }, new AbortController().signal)).value).toEqual(
    names,
  );
});

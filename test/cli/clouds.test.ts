// Vertex AI, Gemini and Bedrock from the command line. The servers, their replies and all credentials are synthetic.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { once } from 'node:events';
import path from 'node:path';
import { execa } from 'execa';
import { describe, expect, it, onTestFinished } from 'vitest';
import { WEATHER } from '../endpoints/cloud-support';
import { serve, stream } from '../endpoints/support';
import { awsSignatureOf } from '../support/aws-signature';
import { chatfile, folderWith } from '../support/cli';
import { converseReply, converseStream, geminiReply, toolUseBlock } from '../support/cloud-replies';

const OSLO = { city: 'Oslo' };
const CHAT = {
  ...WEATHER,
  handlers: { weather: { mock: [{ result: { sky: 'clear' } }] } },
  expect: { contains: ['Clear'] },
};

/** Each model calls the tool, and answers once it has the result. */
function gemini({ url, text }) {
  const reply = geminiReply(
    text.includes('"sky"')
      ? { text: 'Clear.' }
      : { functionCall: { name: 'weather', args: OSLO }, thoughtSignature: 's' },
  );
  return { body: url.includes('stream') ? stream(reply) : reply };
}

function bedrock({ url, text }) {
  const hasResult = text.includes('sky');
  if (url.endsWith('stream'))
    return {
      body: converseStream([hasResult ? [{ text: 'Clear.' }] : toolUseBlock('a', 'weather', JSON.stringify(OSLO))]),
    };
  return {
    body: converseReply([
      hasResult ? { text: 'Clear.' } : { toolUse: { toolUseId: 'a', name: 'weather', input: OSLO } },
    ]),
  };
}

const recordingsIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.includes('recording') && name.endsWith('.json'))
    .map((name) => readFileSync(path.join(folder, name), 'utf8'))
    .join('');

describe.each([
  ['gemini-native', 'gemini-3-flash', gemini],
  ['vertex', 'gemini-3-flash', gemini],
  ['bedrock', 'us.amazon.nova-lite-v1:0', bedrock],
])('%s', (endpoint, model, script) => {
  const setUp = async () => {
    const server = await serve(script);
    const cwd = folderWith({ 'a.chat.json': { endpoint, model, ...CHAT } });
    return { server, cwd, run: (...args) => chatfile(args, { cwd }) };
  };

  it('records a loop, replays it, and finds the recording stale for another model', async () => {
    const { server, cwd, run } = await setUp();
    expect(await run('test', 'a.chat.json', '--record', '--base-url', server.origin)).toMatchObject({ exitCode: 0 });
    expect(await run('test', 'a.chat.json')).toMatchObject({ exitCode: 0 });
    expect(server.requests).toHaveLength(2);
    writeFileSync(path.join(cwd, 'a.chat.json'), JSON.stringify({ endpoint, model: `${model}-other`, ...CHAT }));
    expect(await run('test', 'a.chat.json')).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('-other') });
  });

  it('exports a program and a command that make the same first request', async () => {
    const { server, cwd, run } = await setUp();
    for (const [format, name] of [
      ['python', 'a.py'],
      ['curl', 'a.sh'],
    ]) {
      const { stdout } = await run('convert', 'a.chat.json', '--to', format, '--base-url', server.origin);
      writeFileSync(path.join(cwd, name), stdout);
    }
    const options = { cwd, extendEnv: false, env: { PATH: process.env.PATH } };
    expect((await execa('python3', ['a.py'], options)).stdout).toBe('Clear.');
    await execa('sh', ['a.sh'], options);
    const [first, , byCurl] = server.requests;
    expect([byCurl.url, byCurl.body]).toEqual([first.url, first.body]);
  });
});

/** A server that hands out credentials, and counts how often. */
async function startIssuer(body, type) {
  const issuer = { url: '', requests: 0 };
  const server = createServer((_, response) => {
    issuer.requests++;
    response.setHeader('content-type', type).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  issuer.url = `http://127.0.0.1:${server.address().port}`;
  return issuer;
}

describe('a login', () => {
  /** `files` go into the folder, which is also the home folder, so that nothing of the developer's is read. */
  async function setUp(type, script, definition, files = {}) {
    const server = await serve(script);
    const cwd = folderWith({
      'a.chat.json': { endpoint: 'mine', ...CHAT },
      'endpoints.json': { mine: { type, baseUrl: server.origin, ...definition } },
      ...files,
    });
    const home = { HOME: cwd, USERPROFILE: cwd, APPDATA: cwd, GCE_METADATA_HOST: new URL(server.origin).host };
    const run = (env, ...args) =>
      chatfile([...args, 'a.chat.json', '--endpoints', 'endpoints.json'], { cwd, env: { ...home, ...env } });
    return { server, cwd, run };
  }
  const TOKEN = 'made-up-session-token-0123456789';
  const AWS_FILES = {
    '.aws/config': '[profile work]\nregion = eu-west-3\n',
    '.aws/credentials': `[work]\naws_access_key_id = MADEUPID\naws_secret_access_key = made-up-secret\naws_session_token = ${TOKEN}\n`,
  };

  it("to AWS signs each request, with the profile's credentials and region", async () => {
    const { server, run } = await setUp('bedrock', bedrock, { login: true, awsProfile: 'work' }, AWS_FILES);
    expect(await run({}, 'run')).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Clear.') });
    expect(server.requests).toHaveLength(2);
    for (const request of server.requests) {
      expect(request.headers.authorization).toMatch(/Credential=MADEUPID\/\d+\/eu-west-3\/bedrock\//);
      expect(request.headers.authorization).toContain(awsSignatureOf(request, 'made-up-secret'));
      expect(request.headers['x-amz-security-token']).toBe(TOKEN);
    }
  });

  it('to AWS assumes a role once for a run', async () => {
    const fields = {
      AccessKeyId: 'ROLEID',
      SecretAccessKey: 'role-secret',
      SessionToken: 'role-token',
      Expiration: '2999-01-01T00:00:00Z',
    };
    const xml = Object.entries(fields).map(([name, value]) => `<${name}>${value}</${name}>`);
    const body = `<AssumeRoleResponse><AssumeRoleResult><Credentials>${xml.join('')}</Credentials></AssumeRoleResult></AssumeRoleResponse>`;
    const issuer = await startIssuer(body, 'text/xml');
    const role = '[profile role]\nregion = eu-west-3\nrole_arn = arn:aws:iam::1:role/r\nsource_profile = work\n';
    const { server, run } = await setUp(
      'bedrock',
      bedrock,
      { login: true, awsProfile: 'role' },
      { ...AWS_FILES, '.aws/config': role },
    );
    expect(await run({ AWS_ENDPOINT_URL: issuer.url }, 'run')).toMatchObject({ exitCode: 0 });
    expect(server.requests[1].headers.authorization).toContain(awsSignatureOf(server.requests[1], 'role-secret'));
    expect(issuer.requests).toBe(1);
  });

  it("goes to no host but the vendor's, unless the definition says so", async () => {
    const { server, run } = await setUp('bedrock', bedrock, {}, AWS_FILES);
    await run({ AWS_PROFILE: 'work', AWS_BEARER_TOKEN_BEDROCK: TOKEN }, 'run');
    expect(server.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
  });

  it('is masked where a server repeats it', async () => {
    const refuses = ({ headers }) => ({
      status: 403,
      body: { message: `Wrong signature for ${headers['x-amz-security-token']}` },
    });
    const { run } = await setUp('bedrock', refuses, { login: true, awsProfile: 'work' }, AWS_FILES);
    const { stdout, stderr } = await run({}, 'run');
    expect(stderr).toMatch(/Wrong signature.*Check the login/);
    expect(stdout + stderr).not.toContain(TOKEN);
  });

  it('to Google gets one token for a run, and keeps it out of the recording', async () => {
    const issuer = await startIssuer(JSON.stringify({ access_token: TOKEN, expires_in: 3600 }), 'application/json');
    const credentials = {
      type: 'external_account',
      audience: 'made-up',
      subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
      token_url: issuer.url,
      credential_source: { file: 'subject.txt' },
      quota_project_id: 'billed',
    };
    const repeats = (request) =>
      request.text.includes('"sky"')
        ? { body: geminiReply({ text: `Clear. ${request.headers.authorization}` }) }
        : gemini(request);
    const { server, cwd, run } = await setUp(
      'vertex',
      repeats,
      { login: true },
      { 'login.json': credentials, 'subject.txt': 'me' },
    );
    expect(await run({ GOOGLE_APPLICATION_CREDENTIALS: 'login.json' }, 'test', '--record')).toMatchObject({
      exitCode: 0,
    });
    expect(server.requests[1].headers).toMatchObject({
      authorization: `Bearer ${TOKEN}`,
      'x-goog-user-project': 'billed',
    });
    expect(recordingsIn(cwd)).toContain('Clear.');
    expect(recordingsIn(cwd)).not.toContain(TOKEN);
    // A replay needs no login.
    expect(await run({ GOOGLE_APPLICATION_CREDENTIALS: 'missing.json' }, 'test')).toMatchObject({ exitCode: 0 });
    expect(issuer.requests).toBe(1);
  });

  it.each([
    ['bedrock', {}, /login for "mine" failed.*aws sso login/],
    [
      'vertex',
      { GOOGLE_APPLICATION_CREDENTIALS: 'missing.json' },
      /login for "mine" failed.*GOOGLE_APPLICATION_CREDENTIALS.*gcloud auth/,
    ],
  ])('to %s that fails says what to do', async (type, env, message) => {
    const { server, run } = await setUp(type, [], { login: true });
    expect((await run(env, 'run')).stderr).toMatch(message);
    expect(server.requests).toEqual([]);
  });
});

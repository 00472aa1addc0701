import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { InvalidGrantError } from '@modelcontextprotocol/sdk/server/auth/errors.js';
import { createOAuthMetadata, mcpAuthRouter } from '@modelcontextprotocol/sdk/server/auth/router.js';
import { createMcpExpressApp } from '@modelcontextprotocol/sdk/server/express.js';
import { answerAsShop } from './mcp-shop.mjs';

export const ROBOT = { client_id: 'robot', client_secret: 'robot-secret-0123456789' };

/**
 * The shop behind the official SDK's OAuth routes, which check registration, PKCE and the address to come back to. Its
 * user agrees at once. `refund` needs the scope "write", and a refresh token works once.
 */
export async function startProtectedShop({ signInPage = undefined } = {}) {
  const app = createMcpExpressApp();
  const listener = app.listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const origin = `http://127.0.0.1:${listener.address().port}`;
  const [clients, codes, accessTokens, refreshTokens] = [new Map(), new Map(), new Map(), new Map()];
  const shop = {
    url: `${origin}/mcp`,
    events: [],
    issued: [],
    userAgrees: true,
    takesRobots: false,
    accessTokens,
    refreshTokens,
  };
  const issue = (event, scopes) => {
    const [access_token, refresh_token] = [randomUUID(), randomUUID()];
    accessTokens.set(access_token, scopes);
    refreshTokens.set(refresh_token, scopes);
    shop.events.push(event);
    shop.issued.push(access_token, refresh_token);
    return { access_token, refresh_token, token_type: 'bearer', scope: scopes.join(' ') };
  };
  const provider = {
    clientsStore: {
      getClient: (id) => clients.get(id),
      registerClient: (client) => (shop.events.push('register'), clients.set(client.client_id, client), client),
    },
    async authorize(_, request, response) {
      const code = randomUUID();
      codes.set(code, request);
      const answer = shop.userAgrees ? { code } : { error: 'access_denied' };
      response.redirect(
        `${request.redirectUri}?${new URLSearchParams({ ...answer, state: request.state, iss: `${origin}/` })}`,
      );
    },
    challengeForAuthorizationCode: async (_, code) => codes.get(code).codeChallenge,
    exchangeAuthorizationCode: async (_, code) => issue('sign in', codes.get(code).scopes),
    async exchangeRefreshToken(_, token) {
      const scopes = refreshTokens.get(token);
      if (!refreshTokens.delete(token)) throw new InvalidGrantError('Unknown refresh token');
      return issue('refresh', scopes);
    },
  };
  // The SDK's routes have no grant for a client that signs in as itself.
  app.post('/token', (request, response, next) => {
    const expected = `Basic ${btoa(`${ROBOT.client_id}:${ROBOT.client_secret}`)}`;
    if (!shop.takesRobots) return next();
    let body = '';
    request.on('data', (more) => (body += more));
    request.on('end', () => {
      const form = new URLSearchParams(body);
      const isRobot = request.headers.authorization === expected || form.get('client_secret') === ROBOT.client_secret;
      if (isRobot && form.get('grant_type') === 'client_credentials') response.json(issue('robot', ['read']));
      else response.status(401).json({ error: 'invalid_client' });
    });
  });
  if (signInPage) {
    const metadata = createOAuthMetadata({ provider, issuerUrl: new URL(origin) });
    app.get('/.well-known/oauth-authorization-server', (_, response) =>
      response.json({ ...metadata, authorization_endpoint: signInPage }),
    );
  }
  app.use(mcpAuthRouter({ provider, issuerUrl: new URL(origin), resourceServerUrl: new URL(shop.url) }));
  app.post('/mcp', (request, response) => {
    const scopes = accessTokens.get(request.headers.authorization?.split(' ')[1]);
    const needed = request.body.params?.name === 'refund' ? 'write' : 'read';
    if (scopes?.includes(needed)) return answerAsShop(request, JSON.stringify(request.body), response);
    const metadata = `resource_metadata="${origin}/.well-known/oauth-protected-resource/mcp"`;
    const error = scopes ? 'insufficient_scope' : 'invalid_token';
    response.writeHead(scopes ? 403 : 401, {
      'www-authenticate': `Bearer error="${error}", scope="${needed}", ${metadata}`,
    });
    response.end();
  });
  return Object.assign(shop, { close: () => void listener.close().closeAllConnections() });
}

// https://modelcontextprotocol.io/specification/2026-07-28/basic/authorization
// The SDK does the discovery, registration, PKCE and refreshing. We keep what it gives, and bring the user.
import { randomUUID } from 'node:crypto';
import {
  auth,
  extractWWWAuthenticateParams,
  type AuthOptions,
  type FetchLike,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
} from '@modelcontextprotocol/client';
import { unreachable } from '../http';
import { readOutput } from '../output';
import type { Credentials, Login } from './login';
import { isLoopback, listenForRedirect } from './redirect';

const REQUEST_MS = 30_000;

/** Fills `credentials` with a new token: by a refresh token, by the client's own secret, or through the browser. */
export async function authorize(
  login: Login,
  credentials: Credentials,
  challenge: string | null,
  signal: AbortSignal,
): Promise<void> {
  const { url, options, context } = login;
  refuseUnencrypted(url, url);
  const headers: Record<string, string> = challenge ? { 'www-authenticate': challenge } : {};
  const { resourceMetadataUrl, scope, error } = extractWWWAuthenticateParams(new Response(null, { headers }));
  const needsMoreRights = error === 'insufficient_scope';
  const scopes = [options.scope, scope, needsMoreRights && credentials.tokens?.scope].filter(Boolean).join(' ');
  const request: AuthOptions = {
    serverUrl: url,
    resourceMetadataUrl,
    scope: [...new Set(scopes.split(' '))].join(' ') || undefined,
    forceReauthorization: needsMoreRights,
    fetchFn: fetchFor(login, signal),
  };
  if (options.grant === 'client_credentials') return void (await auth(providerFor(login, credentials), request));

  const state = randomUUID();
  const redirect = await listenForRedirect(options.redirect_uri, credentials.redirectUri, state);
  try {
    const provider = providerFor(login, credentials, { uri: redirect.uri, state });
    const hasMoved = credentials.client !== undefined && credentials.redirectUri !== redirect.uri;
    if ((await auth(provider, request)) === 'AUTHORIZED') return;
    if (hasMoved && !options.client_id) {
      // The port that this client was registered with is taken, so it is registered again.
      credentials.client = credentials.tokens = undefined;
      await auth(provider, request);
    }
    const page = provider.page!;
    refuseUnencrypted(page, url);
    if (!context.logins) throw new Error('there is no browser here.');
    await context.logins.openPage(page, url.host);
    const answer = await redirect.answer(signal);
    const code = answer.get('code');
    if (!code) throw new Error(`the server said "${answer.get('error_description') ?? answer.get('error') ?? ''}".`);
    await auth(provider, { ...request, authorizationCode: code, iss: answer.get('iss') ?? undefined });
    credentials.redirectUri = redirect.uri;
  } finally {
    redirect.close();
  }
}

/** `page` is set once the user is needed. With no `redirect`, the client signs in as itself. */
function providerFor(
  { options, context }: Login,
  credentials: Credentials,
  redirect?: { uri: string; state: string },
): OAuthClientProvider & { page?: URL } {
  const { client_id, client_secret } = options;
  let verifier = '';
  let discovery: OAuthDiscoveryState | undefined;
  const provider: OAuthClientProvider & { page?: URL } = {
    redirectUrl: redirect?.uri,
    clientMetadata: {
      client_name: 'Chatfile',
      redirect_uris: redirect ? [redirect.uri] : [],
      grant_types: redirect ? ['authorization_code', 'refresh_token'] : ['client_credentials'],
      token_endpoint_auth_method: client_secret ? undefined : 'none',
    },
    sdkLogger: { warn: (message: unknown) => context.log('mcp', String(message)) },
    state: () => redirect?.state ?? '',
    // A secret that the file names stays in its variable, and is not copied into storage.
    clientInformation: () => (client_id ? { client_id, client_secret } : credentials.client),
    saveClientInformation: (client) => void (credentials.client = client_id ? undefined : client),
    tokens: () => credentials.tokens,
    saveTokens: (tokens) => void (credentials.tokens = tokens),
    redirectToAuthorization: (page) => void (provider.page = page),
    codeVerifier: () => verifier,
    saveCodeVerifier: (made) => void (verifier = made),
    discoveryState: () => discovery,
    saveDiscoveryState: (found) => void (discovery = found),
    prepareTokenRequest: (scope) =>
      redirect ? undefined : new URLSearchParams({ grant_type: 'client_credentials', ...(scope && { scope }) }),
    invalidateCredentials(what) {
      if (what === 'all' || what === 'client') credentials.client = undefined;
      if (what === 'all' || what === 'tokens') credentials.tokens = undefined;
    },
  };
  return provider;
}

/** The handler's own headers are for the MCP server, and are not sent here. */
function fetchFor({ url: server, context }: Login, signal: AbortSignal): FetchLike {
  return async (target, init = {}) => {
    const url = new URL(target);
    refuseUnencrypted(url, server);
    const body = init.body as string | URLSearchParams | undefined;
    const response = await context
      .fetch(url.href, {
        method: init.method ?? 'GET',
        headers: Object.fromEntries(new Headers(init.headers)),
        body: body?.toString(),
        redirect: 'manual',
        signal: AbortSignal.any([signal, AbortSignal.timeout(REQUEST_MS)]),
      })
      .catch((error: unknown) => {
        throw unreachable(url.origin, error);
      });
    const text = (await readOutput(response.body)).toString();
    const headers = ['content-type', 'location'].map((name): [string, string] => [
      name,
      response.headers.get(name) ?? '',
    ]);
    return new Response(text || null, { status: response.status, headers: headers.filter(([, value]) => value) });
  };
}

/** The server names these addresses. Only a server on this machine may name a plain one, and only on this machine. */
function refuseUnencrypted(url: URL, server: URL): void {
  const isLocal = url.protocol === 'http:' && isLoopback(url) && isLoopback(server);
  if (url.protocol !== 'https:' && !isLocal)
    throw new Error(`it would use ${url.protocol}//${url.host}, which is not https.`);
}

import type { OAuthClientInformationMixed, OAuthTokens } from '@modelcontextprotocol/client';
import { CannotStart, type HandlerContext } from '../kind';

/** The `oauth` of a handler, with its variables filled in. Most servers need none of it. */
export interface OAuthOptions {
  client_id?: string;
  client_secret?: string;
  scope?: string;
  /** `client_credentials` signs in with no person and no browser. */
  grant?: string;
  /** For a client that was registered with a fixed address to come back to. */
  redirect_uri?: string;
}

/** What is kept for one server between runs. */
export interface Credentials {
  client?: OAuthClientInformationMixed;
  tokens?: OAuthTokens;
  redirectUri?: string;
}

/** The server refused a request without running it, and wants a token, a newer one, or one with more rights. */
export class NeedsLogin extends CannotStart {
  constructor(
    message: string,
    /** The `WWW-Authenticate` header. */
    readonly challenge: string | null,
    readonly refusedToken: string | undefined,
  ) {
    super(message);
  }
}

/** The user's sign-in with one server. Its tokens are masked from the moment that they are read. */
export class Login {
  /** Without the query, which may hold a secret. */
  readonly name: string;
  private credentials: Promise<Credentials> | undefined;
  private renewal: Promise<void> | undefined;

  constructor(
    readonly url: URL,
    readonly options: OAuthOptions,
    readonly context: HandlerContext,
  ) {
    this.name = url.origin + url.pathname + (options.client_id ? ` (${options.client_id})` : '');
  }

  async token(): Promise<string | undefined> {
    return (await (this.credentials ??= this.load())).tokens?.access_token;
  }

  /** Gets another token. Calls that are refused together share one sign-in. */
  renew(refusal: NeedsLogin, signal: AbortSignal): Promise<void> {
    return (this.renewal ??= this.signIn(refusal, signal).finally(() => (this.renewal = undefined)));
  }

  private async signIn(refusal: NeedsLogin, signal: AbortSignal): Promise<void> {
    // Another window or command may have renewed it, and a refresh token often works only once.
    const credentials = await (this.credentials = this.load());
    const token = credentials.tokens?.access_token;
    if (token !== undefined && token !== refusal.refusedToken) return;
    const { authorize } = await import('./oauth');
    try {
      await authorize(this, credentials, refusal.challenge, signal);
    } catch (error) {
      throw new CannotStart(`${refusal.message} Signing in failed: ${(error as Error).message}`);
    } finally {
      this.mask(credentials);
    }
    if (this.isKept) await this.context.logins?.store(this.name, JSON.stringify(credentials));
  }

  /** A client with a secret of its own can sign in again at any time, so nothing of it is stored. */
  private get isKept(): boolean {
    return this.options.grant !== 'client_credentials';
  }

  private async load(): Promise<Credentials> {
    if (!this.isKept || !this.context.logins) return this.credentials ?? {};
    try {
      const stored = JSON.parse((await this.context.logins.find(this.name)) ?? '{}') as Credentials;
      this.mask(stored);
      return stored;
    } catch {
      // What cannot be read is replaced at the next sign-in.
      return {};
    }
  }

  private mask({ tokens, client }: Credentials): void {
    const secrets = [tokens?.access_token, tokens?.refresh_token, tokens?.id_token, client?.client_secret];
    for (const value of secrets) if (value) this.context.addSecret({ label: `the login to ${this.url.host}`, value });
  }
}

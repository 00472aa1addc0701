import { problem } from '../common/result';
import type { Backoff } from '../http/backoff';
import type { Fetch } from '../http/types';
import type { Target } from '../profiles/types';
import { Mask, type TextKind } from '../trust/mask';
import { isSecret, secretsInEnvironment } from '../trust/secrets';
import type { Failure } from './types';

const SECRET_WORD = /key|auth|token|secret|passw|cookie/i;
const SHORTEST_TOKEN = 16;

export interface Connection {
  fetch: Fetch;
  /** Without one, no key is sent. `missingKey` says whether that will do. */
  key?: string;
  /** What a login gives is added to these, so that a recorder masks it too. */
  secrets?: Set<string>;
  /** Runs that share a back-off all wait when one of them is rate-limited. */
  backoff?: Backoff;
  /** `false` fails at once, as a replay or a quick look should. */
  retries?: boolean;
}

export function howToSetKey({ keyVariables: [variable], login, profile }: Target): string {
  const where = variable ? `Set ${variable}` : 'Name its variable in the endpoint\'s "apiKeyEnv"';
  const withKey = `${where}, or in VS Code run "Chatfile: Set API Key".`;
  return login
    ? `${profile.cloud!.howToLogIn} Or use a key: ${withKey.replace(/^./, (one) => one.toLowerCase())}`
    : withKey;
}

/** `error` is what the cloud's library threw. It may quote a file or a program's output, which can hold a secret, so only its start is kept. */
export function loginFailure(target: Target, error: unknown): Failure {
  const isJsonFault = error instanceof SyntaxError || /JSON/.test(String(error));
  const said = isJsonFault
    ? 'the credentials are not valid JSON'
    : error instanceof Error
      ? error.message
      : String(error);
  const reason = new Mask(secretsInEnvironment(process.env, []), 'error').text(said.split(/[\n{]/)[0]!).value;
  const message = `The login for "${target.name}" failed: ${reason.replace(/\.$/, '')}. ${howToSetKey(target)}`;
  return problem('key', message);
}

export function headersFor({ headers, keyHeader }: Target, key: string | undefined): Record<string, string> {
  const entries = [
    ['content-type', 'application/json'],
    ['user-agent', 'chatfile'],
    ...Object.entries(headers),
  ] as const;
  const isBearer = keyHeader === undefined || /^authorization$/i.test(keyHeader);
  const keyEntries = key ? [[keyHeader ?? 'authorization', isBearer ? `Bearer ${key}` : key] as const] : [];
  return Object.fromEntries([...entries, ...keyEntries].map(([name, value]) => [name.toLowerCase(), value]));
}

/** What must not show in a message, should a server repeat it. */
export function secretsOf(target: Target, key: string | undefined): string[] {
  return [key ?? '', ...possibleSecrets(target).map(([, value]) => value)].filter(Boolean);
}

/**
 * Fewer secrets are masked in a reply, since masking an ordinary word, such as the `openai` of `x-portkey-provider`,
 * would change calls and answers.
 */
export function secretsInReplies(target: Target, key: string | undefined): string[] {
  const likely = possibleSecrets(target).filter(
    ([name, value]) => isSecret(name, value) || value.length >= SHORTEST_TOKEN,
  );
  return [key ?? '', ...likely.map(([, value]) => value)].filter(Boolean);
}

export function maskOf(secrets: string[], kind: TextKind): Mask {
  return new Mask(
    secrets.map((value) => ({ value, label: "the endpoint's key" })),
    kind,
  );
}

function possibleSecrets({ headers, baseUrl }: Target): [name: string, value: string][] {
  return [...Object.entries(headers), ...(URL.parse(baseUrl)?.searchParams ?? [])]
    .filter(([name]) => SECRET_WORD.test(name))
    .map(([name, value]) => [name, value.replace(/^(?:Bearer|Basic) /i, '')]);
}

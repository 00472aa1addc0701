import type { Backoff } from '../http/backoff';
import type { Fetch } from '../http/types';
import type { Target } from '../profiles/types';

export interface Connection {
  fetch: Fetch;
  /** Without one, no key is sent. `missingKey` says whether that will do. */
  key?: string;
  /** Runs that share one slow down together. */
  backoff?: Backoff;
  /** `false` fails at once, as a replay or a quick look should. */
  retries?: boolean;
}

export function howToSetKey({ keyVariables: [variable] }: Target): string {
  const where = variable ? `Set ${variable}` : 'Name its variable in the endpoint\'s "apiKeyEnv"';
  return `${where}, or in VS Code run "Chatfile: Set API Key".`;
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
export function secretsOf({ headers, baseUrl }: Target, key: string | undefined): string[] {
  const query = URL.parse(baseUrl)?.searchParams ?? [];
  const own = [...Object.entries(headers), ...query].filter(([name]) => /key|auth|token|secret|cookie/i.test(name));
  return [key ?? '', ...own.map(([, value]) => value.replace(/^(?:Bearer|Basic) /i, ''))].filter(Boolean);
}

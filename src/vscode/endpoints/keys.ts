import type * as vscode from 'vscode';
import { keyFromEnvironment } from '../../profiles/target';
import type { Target } from '../../profiles/types';

/** Other features keep their own secrets in the same storage. */
const PREFIX = 'api-key:';
const LOGIN_PREFIX = `${PREFIX}MCP · `;

/** Version 0.2 stored one key under each origin, for all the endpoints there. */
const OLD_ENTRY = /^https?:/;

interface StoredKey {
  entry: string;
  /** Whose it is, such as `team-a · https://gateway.example`. */
  label: string;
}

/**
 * A key is stored under its endpoint's name and origin together. Two endpoints on one gateway thus keep their own keys,
 * and an endpoint that is given another address leaves its key behind.
 */
export class Keys {
  private upgrading: Promise<void> | undefined;

  constructor(
    private readonly secrets: vscode.SecretStorage,
    private readonly allTargets: () => Target[],
  ) {}

  /** A stored key beats the environment's. */
  async find(target: Target): Promise<string | undefined> {
    await this.upgrade();
    return (await this.secrets.get(entryOf(target))) ?? keyFromEnvironment(target, process.env);
  }

  async store(target: Target, key: string): Promise<void> {
    await this.upgrade();
    await this.secrets.store(entryOf(target), key);
  }

  /** An MCP server's tokens are kept beside the keys, so that the same command forgets them. */
  async findLogin(server: string): Promise<string | undefined> {
    return this.secrets.get(LOGIN_PREFIX + server);
  }

  async storeLogin(server: string, credentials: string): Promise<void> {
    await this.secrets.store(LOGIN_PREFIX + server, credentials);
  }

  async list(): Promise<StoredKey[]> {
    await this.upgrade();
    return (await this.secrets.keys())
      .filter((entry) => entry.startsWith(PREFIX) || OLD_ENTRY.test(entry))
      .map((entry) => ({ entry, label: entry.replace(PREFIX, '') }));
  }

  async forget({ entry }: StoredKey): Promise<void> {
    await this.secrets.delete(entry);
  }

  /** Hands each key of version 0.2 to the endpoints that have been using it, so that one added later does not get it. */
  upgrade(): Promise<void> {
    return (this.upgrading ??= this.moveOldEntries().finally(() => (this.upgrading = undefined)));
  }

  private async moveOldEntries(): Promise<void> {
    const entries = await this.secrets.keys();
    for (const origin of entries.filter((entry) => OLD_ENTRY.test(entry))) {
      const users = this.allTargets().filter((target) => originOf(target) === origin);
      // With no endpoint there, as in a profile with other settings, the key waits for one.
      const key = users.length > 0 ? await this.secrets.get(origin) : undefined;
      if (key === undefined) continue;
      // An endpoint with a key of its own in the environment was being sent its neighbour's.
      const keyless = users.filter((target) => !keyFromEnvironment(target, process.env));
      for (const entry of new Set((keyless.length > 0 ? keyless : users).map(entryOf))) {
        if (!entries.includes(entry)) await this.secrets.store(entry, key);
      }
      // Last, so that a failure on the way loses nothing.
      await this.secrets.delete(origin);
    }
  }
}

export function originOf({ baseUrl }: Target): string {
  return URL.parse(baseUrl)?.origin ?? '';
}

/** The built-in endpoints at one origin are the APIs of one vendor or server, and share its key. */
export function ownerOfKey(target: Target): string {
  const origin = originOf(target);
  const isBuiltIn = target.name === target.profile.name && origin === URL.parse(target.profile.baseUrl ?? '')?.origin;
  return isBuiltIn ? origin : `${target.name} · ${origin}`;
}

function entryOf(target: Target): string {
  return PREFIX + ownerOfKey(target);
}

import type * as vscode from 'vscode';
import { keyFromEnvironment } from '../../profiles/target';
import type { Target } from '../../profiles/types';

/** Keys are stored by origin, not by name, so that giving an endpoint another address leaves its key behind. */
export class Keys {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  /** A stored key beats the environment's. */
  async find(target: Target): Promise<string | undefined> {
    return (await this.secrets.get(originOf(target))) ?? keyFromEnvironment(target, process.env);
  }

  async store(target: Target, key: string): Promise<void> {
    await this.secrets.store(originOf(target), key);
  }

  async origins(): Promise<string[]> {
    // Other features keep their own secrets there too.
    return (await this.secrets.keys()).filter((key) => /^https?:/.test(key));
  }

  async forget(origin: string): Promise<void> {
    await this.secrets.delete(origin);
  }
}

export function originOf({ baseUrl }: Target): string {
  return URL.parse(baseUrl)?.origin ?? '';
}

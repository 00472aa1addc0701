import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { parse } from 'ini';
import { readTextFile, whyUnreadable } from '../../files/text-file';
import { Unloadable } from '../../prompt/source/files';

const PUBLIC_REGISTRY = 'https://registry.npmjs.org';

/** npm's settings by name. */
export type NpmSettings = ReadonlyMap<string, string>;

/**
 * The user's own `.npmrc`, and over it the `npm_config_` variables. A project's `.npmrc` is never read, so that a
 * repository cannot choose where a token goes.
 */
export async function readNpmSettings(env: NodeJS.ProcessEnv = process.env): Promise<NpmSettings> {
  const variables = new Map(
    Object.entries(env).flatMap(([name, value]) => {
      const key = /^npm_config_(.+)$/i.exec(name)?.[1];
      return key && value ? [[key.startsWith('//') ? key : key.toLowerCase(), value] as const] : [];
    }),
  );
  const file = variables.get('userconfig') ?? path.join(homedir(), '.npmrc');
  const written = Object.entries(existsSync(file) ? await readSettingsFile(file) : {});
  const filled = (value: unknown): string =>
    String(value).replace(/\$\{(\w+)\??\}/g, (_, name: string) => env[name] ?? '');
  return new Map([...written.map(([key, value]) => [key, filled(value)] as const), ...variables]);
}

function readSettingsFile(file: string): Promise<object> {
  return readTextFile(file).then(parse, (error) => {
    throw new Unloadable(`Cannot read your npm settings in ${file}: ${whyUnreadable(error)}.`);
  });
}

/** Where the user's registry keeps a package, and the login for it if they have one. */
export function tarballOf(
  name: string,
  version: string,
  settings: NpmSettings,
): { url: string; authorization: string | undefined } {
  const registry = settings.get(`${name.split('/')[0]}:registry`) || settings.get('registry') || PUBLIC_REGISTRY;
  if (!/^https?:$/.test(URL.parse(registry)?.protocol ?? ''))
    throw new Unloadable(
      'Your npm "registry" setting is not an http:// or https:// address, so the engine cannot be downloaded.',
    );
  const url = new URL(`${registry.replace(/\/+$/, '')}/${name}/-/${name.split('/').at(-1)}-${version}.tgz`);
  const inAddress = url.username
    ? basic(decodeURIComponent(url.username), decodeURIComponent(url.password))
    : undefined;
  url.username = url.password = '';
  return { url: url.href, authorization: loginFor(url, settings) ?? inAddress };
}

/** A login is kept under the registry's address without its scheme, and the longest such address counts. */
function loginFor({ host, pathname }: URL, settings: NpmSettings): string | undefined {
  for (const steps = pathname.split('/'); steps.length > 0; steps.pop()) {
    const address = `//${host}${steps.join('/')}`;
    const [token, encoded, user, password] = ['_authToken', '_auth', 'username', '_password'].map(
      (key) => settings.get(`${address}/:${key}`) ?? settings.get(`${address}:${key}`),
    );
    if (token) return `Bearer ${token}`;
    if (encoded) return `Basic ${encoded}`;
    if (user && password) return basic(user, Buffer.from(password, 'base64').toString());
  }
  return undefined;
}

function basic(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
}

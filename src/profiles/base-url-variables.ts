// The environment variables that lead an app to `capture` or `serve`.
import { isLoopback } from '../common/loopback';
import { PROFILES } from './profiles';
import type { Target } from './types';

type Upstream = Pick<Target, 'profile' | 'baseUrl'>;

interface Variable {
  names: string[];
  /** Whether an app that uses this endpoint would read them. */
  isFor: (upstream: Upstream, env: NodeJS.ProcessEnv) => boolean;
  /** How much of a base URL its SDK takes, since it adds the rest itself. By default, all of it. */
  upTo?: 'root' | 'version';
}

const named =
  (...names: string[]) =>
  ({ profile }: Upstream): boolean =>
    names.includes(profile.name);

const VARIABLES: Variable[] = [
  { names: ['OPENAI_BASE_URL', 'OPENAI_API_BASE'], isFor: mayGetOpenAiClient },
  { names: ['MISTRAL_BASE_URL'], isFor: named('mistral') },
  { names: ['DEEPSEEK_API_BASE'], isFor: named('deepseek') },
  { names: ['ANTHROPIC_BASE_URL', 'ANTHROPIC_API_URL'], isFor: named('anthropic') },
  { names: ['CO_API_URL'], isFor: named('cohere') },
  { names: ['GOOGLE_GEMINI_BASE_URL'], isFor: named('gemini', 'gemini-native'), upTo: 'root' },
  { names: ['GOOGLE_VERTEX_BASE_URL'], isFor: named('vertex'), upTo: 'root' },
  { names: ['ANTHROPIC_VERTEX_BASE_URL'], isFor: named('vertex'), upTo: 'version' },
  { names: ['AWS_ENDPOINT_URL_BEDROCK_RUNTIME'], isFor: named('bedrock'), upTo: 'root' },
  { names: ['OLLAMA_HOST'], isFor: named('ollama'), upTo: 'root' },
];

/**
 * Apps use OpenAI's SDK for many vendors, but one that also calls OpenAI would send OpenAI's key wherever these variables
 * lead. So they lead to another remote host only if they did so before.
 */
function mayGetOpenAiClient({ profile, baseUrl }: Upstream, env: NodeJS.ProcessEnv): boolean {
  if (!['openai', 'responses', 'raw', 'mistral', 'ollama'].includes(profile.protocol)) return false;
  const { origin } = new URL(baseUrl);
  const usual = [PROFILES.openai.baseUrl, env.OPENAI_BASE_URL, env.OPENAI_API_BASE];
  return isLoopback(baseUrl) || usual.some((url) => URL.parse(url ?? '')?.origin === origin);
}

/**
 * With an upstream, other vendors' variables are left alone, since a key that the app holds for one vendor must not be
 * passed on to another. `env` is the environment that the app would otherwise have.
 */
export function baseUrlVariables(baseUrl: string, env: NodeJS.ProcessEnv, upstream?: Upstream): Record<string, string> {
  const [, root = baseUrl, version = ''] = /^(.*)(\/v\d+[a-z\d]*)(?:\/|$)/.exec(baseUrl) ?? [];
  const urls = { all: baseUrl, root, version: root + version };
  const vendors = VARIABLES.filter(({ isFor }) => !upstream || isFor(upstream, env)).flatMap(({ names, upTo }) =>
    names.map((name) => [name, urls[upTo ?? 'all']] as const),
  );
  // The app's own proxy could not reach a port of this machine.
  const noProxy = [env.no_proxy ?? env.NO_PROXY, '127.0.0.1'].filter(Boolean).join();
  return { CHATFILE_BASE_URL: baseUrl, ...Object.fromEntries(vendors), no_proxy: noProxy, NO_PROXY: noProxy };
}

import { defaultProvider } from '@aws-sdk/credential-provider-node';
import { Sha256 } from '@smithy/core/checksum';
import { loadConfig, NODE_REGION_CONFIG_FILE_OPTIONS, NODE_REGION_CONFIG_OPTIONS } from '@smithy/core/config';
import { SignatureV4 } from '@smithy/signature-v4';
import { ok } from '../../common/result';
import type { HttpRequest } from '../../http/types';
import { AWS_HOST, DEFAULT_AWS_REGION } from '../../profiles/clouds';
import type { CloudLogin, Target } from '../../profiles/types';
import { headersFor, loginFailure } from '../connection';
import type { Authentication } from '../protocol';

/** By the name of the AWS profile. Each keeps its credentials, and renews them shortly before they expire. */
const providers = new Map<string | undefined, ReturnType<typeof defaultProvider>>();

/** Signs a request with the credentials that the AWS command line would use. With a key, only the region is looked up. */
export async function logInToAws(
  request: HttpRequest,
  target: Target,
  login: CloudLogin,
  key: string | undefined,
): Promise<Authentication> {
  const { awsProfile: profile } = login;
  const url = new URL(request.url);
  try {
    const configured = login.region ?? (await regionOfProfile(profile));
    // The built-in address had to do without the profile's file, which says where the user wants their data to go.
    if (login.isRegionGuessed) url.hostname = url.hostname.replace(DEFAULT_AWS_REGION, configured);
    if (key) return ok({ url: url.href, headers: headersFor(target, key) });
    const region = AWS_HOST.exec(url.hostname)?.[1] ?? configured;
    if (!providers.has(profile)) providers.set(profile, defaultProvider({ profile, ignoreCache: true }));
    const credentials = await providers.get(profile)!();
    // Without an expiry they would be kept for good, though the user may change them while the editor is open.
    if (!credentials.expiration) providers.delete(profile);

    const signed = await new SignatureV4({ service: 'bedrock', region, credentials, sha256: Sha256 }).sign({
      method: request.body === undefined ? 'GET' : 'POST',
      protocol: url.protocol,
      hostname: url.hostname,
      path: url.pathname,
      query: Object.fromEntries(url.searchParams),
      headers: { ...request.headers, host: url.host },
      body: request.body,
    });
    // The HTTP client writes the host itself.
    const headers = Object.fromEntries(Object.entries(signed.headers).filter(([name]) => name !== 'host'));
    const { accessKeyId, secretAccessKey, sessionToken } = credentials;
    return ok({
      url: url.href,
      headers,
      secrets: [accessKeyId, secretAccessKey, ...(sessionToken ? [sessionToken] : [])],
    });
  } catch (error) {
    providers.delete(profile);
    return loginFailure(target, error);
  }
}

function regionOfProfile(profile: string | undefined): Promise<string> {
  const files = { ...NODE_REGION_CONFIG_FILE_OPTIONS, profile, ignoreCache: true };
  return loadConfig({ ...NODE_REGION_CONFIG_OPTIONS, default: DEFAULT_AWS_REGION }, files)();
}

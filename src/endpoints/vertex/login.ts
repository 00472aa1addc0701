import { GoogleAuth } from 'google-auth-library';
import { ok } from '../../common/result';
import type { Target } from '../../profiles/types';
import { headersFor, loginFailure } from '../connection';
import type { Authentication } from '../protocol';

const SCOPE = 'https://www.googleapis.com/auth/cloud-platform';

/** It keeps its token, and renews it shortly before it expires. */
let auth: GoogleAuth | undefined;

/** Uses Application Default Credentials, as Google's own clients do. */
export async function logInToGoogle(target: Target): Promise<Authentication> {
  // Given no project, the library would run gcloud and ask the metadata server for one, though the URL already has it.
  const projectId = /\/projects\/([^/]+)/.exec(target.baseUrl)?.[1] ?? 'unused';
  try {
    auth ??= new GoogleAuth({ scopes: SCOPE, projectId });
    // Beside the token, these may name the project that is billed.
    const headers = Object.fromEntries(await auth.getRequestHeaders());
    const token = headers.authorization?.replace(/^Bearer /, '') ?? '';
    return ok({ headers: { ...headers, ...headersFor(target, undefined) }, secrets: [token] });
  } catch (error) {
    // The library remembers the credentials that it found, and the user may now log in afresh.
    auth = undefined;
    return loginFailure(target, error);
  }
}

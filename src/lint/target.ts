import { readChat, withKeys } from '../chat/read';
import type { Chat } from '../chat/types';
import { memoize } from '../common/memo';
import { ANY_MODEL } from '../endpoints/signatures';
import { PROFILES, vendorOfModel } from '../profiles/profiles';
import { profileOf, resolveTarget, type TargetChoice } from '../profiles/target';
import type { Target } from '../profiles/types';
import type { NativeRequest } from './requests';

export type EndpointOptions = Pick<TargetChoice, 'endpoint' | 'defaultEndpoint' | 'definitions'>;

/** The endpoint whose rules apply. `isImplied` says that nobody named it, and the model's name gave it away. */
export function targetFor(
  chat: Chat,
  native: NativeRequest | undefined,
  options: EndpointOptions,
): { target: Target | undefined; isImplied: boolean } {
  if (native) return { target: nativeTarget(chat, native, options), isImplied: false };
  if (chat.endpoint === undefined && chat.model === undefined && !chat.root.has('extra_body'))
    return { target: defaultTarget(options), isImplied: false };
  const isNamed = Boolean(options.endpoint || chat.endpoint || options.defaultEndpoint);
  const implied = isNamed ? undefined : vendorOfModel(chat.model)?.name;
  return { target: targetOf(chat, implied ? { ...options, endpoint: implied } : options), isImplied: Boolean(implied) };
}

/** Worked out once for all the records of a data set. */
const defaultTarget = memoize((options: EndpointOptions) => targetOf(readChat([]), options));

function nativeTarget(
  chat: Chat,
  { check, endpoint: own }: NativeRequest,
  options: EndpointOptions,
): Target | undefined {
  const asked = options.endpoint === undefined ? undefined : profileOf(options.endpoint, options.definitions);
  const vendor =
    asked ?? (check.isShared ? (vendorOfModel(chat.model) ?? PROFILES['openai-compatible']) : PROFILES[own]);
  // A vendor with two APIs has an endpoint for each, and the request's form says which of them it is for.
  const isOwnVendor = vendor.limits?.vendor === PROFILES[own].limits?.vendor;
  const profile = isOwnVendor ? PROFILES[own] : vendor;
  // Some APIs have the model in the address. The endpoint's default one would bring rules that may not apply.
  const withModel = withKeys(chat, [['model', chat.model ?? ANY_MODEL]]);
  return targetOf(withModel, { endpoint: profile.name });
}

function targetOf(chat: Chat, { endpoint, defaultEndpoint, definitions }: EndpointOptions): Target | undefined {
  const target = resolveTarget(chat, { endpoint, defaultEndpoint, definitions });
  return target.ok ? target.value : undefined;
}

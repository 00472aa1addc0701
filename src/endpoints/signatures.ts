import { valueAt } from '../json/path';
import { toJson, type Json, type JsonLike } from '../json/value';
import type { OutgoingAnswer } from '../outgoing/types';
import type { Target } from '../profiles/types';

/** Stands for the model of a pasted request that names none. Its signatures go to any model of that protocol. */
export const ANY_MODEL = '*';

/** What `meta.signatures` holds. It names the model as it was asked for, since a reply may name a dated version. */
export function sealSignatures(signatures: ReadonlyMap<string, JsonLike>, target: Target): Json | undefined {
  return signatures.size > 0 ? toJson(new Map([['for', makerOf(target)], ...signatures])) : undefined;
}

/** One of a message's signatures, if this target's model made it. */
export function ownSignature({ source }: OutgoingAnswer, target: Target, key: string): Json | undefined {
  const signatures = source.meta?.get('signatures');
  const maker = valueAt(signatures, ['for']);
  const isOwn = maker === makerOf(target) || maker === makerOf({ ...target, model: ANY_MODEL });
  return isOwn ? valueAt(signatures, [key]) : undefined;
}

/** Whether the reasoning was pasted as a part of `content`, which is how Mistral's and Cohere's own requests hold it. */
export function hasPastedThinking({ source, reasoning }: OutgoingAnswer): boolean {
  return !source.meta && reasoning[0]?.path?.[source.path.length] === 'content';
}

function makerOf({ profile, model = '' }: Target): string {
  return `${profile.signsAs ?? profile.protocol}:${model}`;
}

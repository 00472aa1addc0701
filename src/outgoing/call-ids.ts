import { mintCallId } from '../chat/progress';
import type { Chat, ToolCall } from '../chat/types';
import { asString } from '../json/value';
import { MISTRAL_FAMILY } from '../profiles/models';
import { MISTRAL_CALL_ID } from '../profiles/profiles';
import type { Profile } from '../profiles/types';

/** The id that each call is sent with, by ordinal. One that is missing, repeated or refused gets a new one. */
export function callIds(chat: Chat, accepted: RegExp | undefined): string[] {
  const taken = new Set(chat.calls.map(({ id }) => id));
  const sent = new Set<string>();
  return chat.calls.map(({ id, ordinal }) => {
    const keeps = id !== undefined && !sent.has(id) && (accepted?.test(id) ?? true);
    const mapped = keeps ? id : mintCallId(ordinal, taken);
    taken.add(mapped);
    sent.add(mapped);
    return mapped;
  });
}

/** A name that the model made up may be one that its own API refuses, and then it could never read the error. */
export function callNamer({ tools }: Chat, { limits }: Profile): (call: ToolCall) => string {
  const declared = new Set(tools.map(({ name }) => name));
  const rule = limits?.toolName;
  return ({ name }) =>
    (rule && !declared.has(name) ? name.replace(rule.illegal, '_').slice(0, rule.maxLength) : name) || 'unnamed';
}

export function acceptedIds(chat: Chat, profile: Profile, model: string | undefined): RegExp | undefined {
  return servesMistralModel(chat, profile, model) ? MISTRAL_CALL_ID : profile.callId;
}

/** Mistral's rules are in its models' templates too, so they follow the model to any host. */
export function servesMistralModel(chat: Chat, profile: Profile, model: string | undefined): boolean {
  // A local server needs no model's name, but its replies give one.
  const reported = chat.messages.findLast(({ meta }) => meta?.has('model'))?.meta!.get('model');
  const names = `${model ?? asString(reported)} ${asString(chat.root.get('template'))}`;
  return profile.limits?.mistralHistory ?? MISTRAL_FAMILY.test(names);
}

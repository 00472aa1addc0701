import type { Chat } from '../../chat/types';
import { citationsOf } from '../../citations/resolve';
import { prepareRequest } from '../../endpoints/endpoint';
import { parseValue } from '../../json/parse';
import { printJson, printPretty } from '../../json/print';
import { asArray, asObject, isObject, type JsonObject } from '../../json/value';
import { textOf } from '../../outgoing/pieces';
import type { Outgoing } from '../../outgoing/types';
import { profileOfModel } from '../../profiles/profiles';
import { settingsOf } from '../../profiles/settings';
import { resolveTarget, type TargetChoice } from '../../profiles/target';
import type { Target } from '../../profiles/types';
import type { ExportOptions } from '../export';
import { noteOtherKeys, noteOtherMessageKeys } from '../notes';
import { Unconvertible, type Notes } from '../types';

export interface PlainRequest {
  target: Target;
  url: string;
  /** It asks for the whole reply at once. */
  body: JsonObject;
  outgoing: Outgoing | undefined;
}

const REQUEST_KEYS = `messages tools tool_choice documents enable_citations grounding endpoint model extra_body stream
  stream_options tokenize return_tensors continue_final_message $schema`.split(/\s+/);

export async function writeRequest(chat: Chat, options: ExportOptions, notes: Notes): Promise<string> {
  const { body } = await requestOf(chat, options, notes);
  return (options.isCompact ? printJson : printPretty)(body);
}

/** The chat's next request. Whatever it has no place for is named, apart from the keys that the caller has `kept`. */
export async function requestOf(
  chat: Chat,
  { choice, access }: ExportOptions,
  notes: Notes,
  kept: string[] = [],
): Promise<PlainRequest> {
  const target = targetOf(chat, choice, notes);
  const prepared = await prepareRequest(chat, target, { templates: access, streams: false });
  if (!prepared.ok) throw new Unconvertible(prepared.message);
  const request = prepared.value;
  const body = asObject(parseValue(request.body));
  if (!body) throw new Unconvertible('The request is nested too deeply.');

  for (const note of request.notes) notes.add(note);
  const settings = Array.from(settingsOf(chat).values(), ({ key }) => key);
  const used = target.profile.sendsPrompt ? ['template', 'tokenizer'] : [];
  noteOtherKeys(chat.root, [...REQUEST_KEYS, ...settings, ...used, ...kept], "The file's", notes);
  if (chat.model && chat.model !== target.model && !choice.model && !kept.includes('model'))
    notes.add(`The model "${chat.model}" was left out, since it belongs to another endpoint.`);
  if (chat.root.has('extra_body') && !target.extraBody)
    notes.add('"extra_body" was left out, since it belongs to another endpoint.');
  if (request.outgoing) noteLostProse(chat, request.outgoing, request.body, notes);
  const sent = (asArray(body.get('messages')) ?? []).filter(isObject).filter((one) => one.get('role') !== 'tool');
  noteOtherMessageKeys(chat, [...kept, ...new Set(sent.flatMap((one) => [...one.keys()]))], notes);
  return { target, url: request.url, body, outgoing: request.outgoing };
}

function targetOf(chat: Chat, choice: TargetChoice, notes: Notes): Target {
  const isUnnamed = !(choice.endpoint ?? chat.endpoint ?? choice.defaultEndpoint ?? choice.baseUrl);
  const guess = profileOfModel(choice.model ?? chat.model).name;
  if (isUnnamed) notes.add(`No endpoint is named, so this is for "${guess}".`);
  const resolved = resolveTarget(chat, isUnnamed ? { ...choice, defaultEndpoint: guess } : choice);
  if (!resolved.ok) throw new Unconvertible(resolved.message);
  const target = resolved.value;
  if (!target.profile.runsIn) return target;
  throw new Unconvertible(`The endpoint "${target.name}" has no server to send a request to. Name another.`);
}

function noteLostProse(chat: Chat, { messages }: Outgoing, body: string, notes: Notes): void {
  const keepsTags = messages.some((one) => one.role === 'assistant' && textOf(one.content).includes('</co: '));
  if (!keepsTags && citationsOf(chat).some(({ mark }) => !mark))
    notes.add('Citations were left out, and their text stays.');
  for (const kind of ['reasoning', 'plan'] as const) {
    const text = messages.flatMap((one) => (one.role === 'assistant' ? textOf(one[kind]) : [])).find(Boolean);
    if (text && !body.includes(JSON.stringify(text).slice(1, -1))) notes.add(`An assistant's ${kind} was left out.`);
  }
}

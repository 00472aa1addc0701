// What a llama.cpp server can be asked about its model. Each question waits for a command of the user's.
import type { Chat } from '../../chat/types';
import { parseValue } from '../../json/parse';
import { printJson } from '../../json/print';
import type { JsonObject } from '../../json/value';
import { PROFILES } from '../../profiles/profiles';
import { routeUrl } from '../../profiles/target';
import type { Target } from '../../profiles/types';
import { settingsOf, type Settings } from '../../prompt/source/files';
import { loadProblem, type LoadProblem, type Model, type TemplateText } from '../../prompt/source/types';
import { tokenEnds } from '../../prompt/tokens/offsets';
import type { Tokens } from '../../prompt/tokens/types';
import type { Connection } from '../connection';
import { getJson } from '../get-json';
import { buildRequest } from '../request';

export interface ServerLink {
  target: Target;
  connection: Connection;
  signal: AbortSignal;
}

/** The server's templates, special tokens and context length, from `/props`. */
export async function serverModel(link: ServerLink): Promise<Model | LoadProblem> {
  const answer = await ask(link, '/props');
  if (!answer.ok) return answer;
  const props = answer.value;
  const templates = new Map<string, TemplateText>();
  const specialTokens = new Map<string, string>();
  for (const [key, text] of Object.entries(props)) {
    if (typeof text !== 'string') continue;
    const template = /^chat_template(?:_(.+))?$/.exec(key);
    if (template && text) templates.set(template[1] ?? 'default', { source: text });
    if (/^(?:bos|eos|unk|pad)_token$/.test(key)) specialTokens.set(key, text);
  }
  const contextLength = Number(settingsOf(props.default_generation_settings).n_ctx) || undefined;
  return { ok: true, templates, specialTokens, controlTokens: [...specialTokens.values()], contextLength };
}

/** The server's tokens for a prompt, from `/tokenize`. It is told to add no BOS. */
export async function serverTokens(link: ServerLink, text: string): Promise<({ ok: true } & Tokens) | LoadProblem> {
  const body = printJson({
    model: routedModel(link.target),
    content: text,
    add_special: false,
    parse_special: true,
    with_pieces: true,
  });
  const answer = await ask(link, '/tokenize', body);
  if (!answer.ok) return answer;
  if (!Array.isArray(answer.value.tokens)) return loadProblem("The server's answer to /tokenize holds no tokens.");
  // A piece that is not whole UTF-8 comes as a list of bytes, and older builds send bare ids.
  const tokens = answer.value.tokens.map((token: unknown): Settings =>
    typeof token === 'number' ? { id: token } : settingsOf(token),
  );
  const lengths = tokens.map(({ piece = ' ' }) =>
    Array.isArray(piece) ? piece.length : Buffer.byteLength(String(piece)),
  );
  return { ok: true, ids: tokens.map(({ id }) => Number(id)), ends: tokenEnds(text, lengths) };
}

/** The prompt that the server's own template makes of the chat, from `/apply-template`. It leaves out a BOS that it adds later. */
export async function serverPrompt(
  link: ServerLink,
  chat: Chat,
  readsDocuments: boolean,
): Promise<{ ok: true; text: string } | LoadProblem> {
  const request = buildRequest(chat, { ...link.target, profile: PROFILES.llamacpp }, { readsDocuments });
  if (!request.ok) return loadProblem(request.message);
  const body = parseValue(request.value.body) as JsonObject;
  for (const key of ['stream', 'stream_options']) body.delete(key);
  const answer = await ask(link, '/apply-template', printJson(body));
  if (!answer.ok) return answer;
  const text = answer.value.prompt;
  return typeof text === 'string'
    ? { ok: true, text }
    : loadProblem("The server's answer to /apply-template holds no prompt.");
}

/** In router mode, llama.cpp serves several models, and each question must name one. Otherwise it ignores the name. */
function routedModel({ profile, model }: Target): string | undefined {
  return profile.llamaRoutes && model;
}

async function ask(
  { target, connection, signal }: ServerLink,
  route: string,
  body?: string,
): Promise<{ ok: true; value: Settings } | LoadProblem> {
  // These routes lie beside /v1, not under it.
  const url = routeUrl({ ...target, baseUrl: target.baseUrl.replace(/\/v1\/*(?=\?|$)/, '') }, route);
  const model = body === undefined ? routedModel(target) : undefined;
  const query = model === undefined ? '' : `${url.includes('?') ? '&' : '?'}model=${encodeURIComponent(model)}`;
  const answer = await getJson(url + query, target, { ...connection, retries: false }, signal, body);
  return !answer.ok ? loadProblem(answer.message, 'not-loaded') : { ok: true, value: settingsOf(answer.value) };
}

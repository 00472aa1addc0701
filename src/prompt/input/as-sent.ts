import type { Chat, Tool } from '../../chat/types';
import { parseValue } from '../../json/parse';
import type { Path } from '../../json/path';
import { asString, type Json } from '../../json/value';
import { outgoingFor, prefixOf } from '../../outgoing/outgoing';
import { joinPieces } from '../../outgoing/pieces';
import type { OutgoingAnswer, OutgoingCall, OutgoingInput, OutgoingResult, Part } from '../../outgoing/types';
import type { Profile, Target } from '../../profiles/types';
import { mistralVersion } from '../built-in/names';
import { callsAsText } from '../output/write-calls';
import { FORMAT_TRAITS } from '../output/formats';
import { splitName, type LoadedTemplate } from '../source/load';
import { SERVER } from '../source/model';
import { givenDocuments } from './documents';
import { asItIs, givenList, givenObject, givenText, rewritten, writtenAt } from './given';
import type { Given, TemplateInput } from './types';

export type PromptTarget = Pick<Target, 'profile' | 'model'>;

/** The chat as an endpoint would be sent it, in the shape that templates read. */
export function inputAsSent(
  chat: Chat,
  loaded: LoadedTemplate,
  readsDocuments: boolean,
  { profile, model }: PromptTarget,
): TemplateInput {
  const { citesNatively, hasMistralRules } = FORMAT_TRAITS[loaded.format];
  // A template with Mistral's markers needs Mistral's ids, whatever the model is called.
  const target = { profile, model: hasMistralRules ? 'mistral' : model };
  // A server is given the documents for its own template only if we know that template.
  const isInHand = profile.sendsPrompt || (!loaded.isGuess && splitName(loaded.label).location !== SERVER);
  const outgoing = outgoingFor(chat, target, { readsDocuments: readsDocuments && isInHand, keepsTags: citesNatively });
  const takesValues = citesNatively === true && outgoing.grounding === 'native';

  const messages = outgoing.messages.map((message) => {
    if (message.role === 'assistant') return answer(chat, message, loaded, profile);
    return message.role === 'tool' ? result(chat, message, takesValues) : input(chat, message, loaded);
  });
  const tools = outgoing.tools.map((each) => tool(chat, each));
  const none = rewritten(null, undefined);
  return {
    messages: givenList(messages, chat.messagesPath),
    // Cohere's templates fail on documents without a list of tools.
    tools: tools.length > 0 || (citesNatively && outgoing.documents.length > 0) ? givenList(tools, ['tools']) : none,
    documents: outgoing.documents.length > 0 ? givenDocuments(chat, true) : none,
    continues: prefixOf(outgoing.messages) === outgoing.messages.at(-1) && outgoing.messages.length > 0,
    grounding: outgoing.grounding,
    notes: outgoing.adjustments.notes,
    outgoing,
  };
}

/** A value that stands for the one at `path`: that very one, a replacement, or an addition. */
function standing(chat: Chat, value: Json, path: Path | undefined): Given {
  const written = path && writtenAt(chat, path);
  return written === value ? asItIs(value, path!) : rewritten(value, written === undefined ? undefined : path);
}

function input(chat: Chat, { role, source, parts }: OutgoingInput, { builtIn }: LoadedTemplate): Given {
  const texts = parts.flatMap((part) => (part.type === 'text' ? [part.pieces] : []));
  // Most templates read only a string, so servers join a list of text parts.
  const isJoined = texts.length === parts.length && (builtIn === undefined || parts.length <= 1);
  const given = (part: Part): Given => {
    if (part.type !== 'text') return asItIs(writtenAt(chat, part.path)!, part.path);
    return givenObject({ type: rewritten('text', undefined), text: givenText(chat, part.pieces) }, source?.path);
  };
  const content = isJoined ? givenText(chat, joinPieces(texts, '\n')) : givenList(parts.map(given), source?.path);
  return givenObject({ role: standing(chat, role, source && [...source.path, 'role']), content }, source?.path);
}

function answer(
  chat: Chat,
  message: OutgoingAnswer,
  { format, builtIn, text }: LoadedTemplate,
  profile: Profile,
): Given {
  const { source, calls } = message;
  const { citesNatively, hasMistralRules } = FORMAT_TRAITS[format];
  const reasoning = profile.carriesThoughts || profile.reasoningKey ? message.reasoning : [];
  let { content, plan } = message;
  // Beside calls, Cohere's format has only a plan, Mistral's v3 nothing, and the others only text.
  if (citesNatively && profile.carriesThoughts) {
    if (calls.length > 0) [plan, content] = [plan.length > 0 ? plan : content, []];
  } else {
    if (content.length === 0 && !hasMistralRules) content = plan;
    if (calls.length > 0 && mistralVersion(builtIn) === 3) content = [];
    plan = [];
  }
  if (profile.sendsPrompt && text && !text.source.includes('tool_calls') && calls.length > 0)
    content = joinPieces(
      [content, callsAsText(calls, format)].filter((pieces) => pieces.length > 0),
      '\n',
    );
  const members = {
    role: standing(chat, 'assistant', [...source.path, 'role']),
    content: givenText(chat, content),
    reasoning_content: reasoning.length > 0 ? givenText(chat, reasoning) : undefined,
    tool_plan: plan.length > 0 ? givenText(chat, plan) : undefined,
    tool_calls:
      calls.length > 0
        ? givenList(
            calls.map((each) => call(chat, each)),
            source.path,
          )
        : undefined,
  };
  return givenObject(members, source.path);
}

function call(chat: Chat, { source, id, name, arguments: args }: OutgoingCall): Given {
  const { path, functionPath } = source;
  const called = {
    name: standing(chat, name, [...functionPath, 'name']),
    arguments: standing(chat, args, [...functionPath, 'arguments']),
  };
  const type = standing(chat, 'function', [...path, 'type']);
  return givenObject(
    { id: standing(chat, id, [...path, 'id']), type, function: givenObject(called, functionPath) },
    path,
  );
}

function result(chat: Chat, { source, id, name, content }: OutgoingResult, takesValues: boolean): Given {
  const at = (value: Json, key: string): Given => standing(chat, value, [...source.path, key]);
  const text = asString(source.content);
  const value = (text !== undefined && /^\s*[[{]/.test(text) ? parseValue(text) : undefined) ?? source.content ?? null;
  const members = {
    role: at('tool', 'role'),
    tool_call_id: at(id, 'tool_call_id'),
    name: name === undefined ? undefined : at(name, 'name'),
    content: takesValues ? at(value, 'content') : givenText(chat, content),
  };
  return givenObject(members, source.path);
}

function tool(chat: Chat, { path, functionPath, definition }: Tool): Given {
  if (functionPath.length > path.length) return asItIs(writtenAt(chat, path)!, path);
  return givenObject({ type: rewritten('function', undefined), function: asItIs(definition, path) }, path);
}

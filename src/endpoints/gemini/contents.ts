import { valueAt } from '../../json/path';
import { printAsText } from '../../json/print';
import { asString, isObject, toJsonObject, type JsonLike, type JsonObject } from '../../json/value';
import { textOf } from '../../outgoing/pieces';
import type { Outgoing, OutgoingAnswer, OutgoingResult } from '../../outgoing/types';
import { geminiVersion } from '../../profiles/models';
import type { Target } from '../../profiles/types';
import { turnItems } from '../turn-order';
import { textBesideMedia } from '../content';
import { geminiMedia, geminiPart } from './parts';

type Content = { role: 'user' | 'model'; parts: JsonLike[] };

/** Google's stand-in for a call that another model made, or that someone wrote by hand. */
const NO_SIGNATURE = 'skip_thought_signature_validator';

/** The conversation without its system text. The results of one turn's calls go together. */
export function geminiContents({ messages, adjustments }: Outgoing, target: Target): Content[] {
  const contents: Content[] = [];
  const add = (role: Content['role'], parts: JsonLike[]): void => {
    if (parts.length > 0) contents.push({ role, parts });
  };
  const lastQuestion = messages.findLastIndex(({ role }) => role === 'user');
  // Gemini 3 checks the signatures of the calls since the user last spoke.
  const checksSignatures = geminiVersion(target.model) >= 3;
  let results: OutgoingResult[] = [];
  messages.forEach((message, i) => {
    if (message.role === 'user') {
      add(
        'user',
        message.parts.flatMap((part) => geminiPart(part, target.profile, adjustments)),
      );
    } else if (message.role === 'assistant') {
      const parts = answerParts(message, target);
      const firstCall = parts.find((part) => part.has('functionCall'));
      if (checksSignatures && i > lastQuestion && firstCall && !firstCall.has('thoughtSignature')) {
        firstCall.set('thoughtSignature', NO_SIGNATURE);
        adjustments.content(
          message.calls[0]!.source.path,
          "A call has no thought signature from this model, so it was sent with Google's stand-in for one.",
        );
      }
      add('model', parts);
    } else if (message.role === 'tool') {
      results.push(message);
      if (messages[i + 1]?.role === 'tool') return;
      add('user', inOrderOfCalls(results).map(resultPart));
      results = [];
    }
  });
  return contents;
}

/** A block with `signs` is the signature of the next text, call or image. Any other block is a whole part. */
function answerParts(message: OutgoingAnswer, target: Target): JsonObject[] {
  const signatures = new Map<string, string | undefined>();
  const mediaSignatures: (string | undefined)[] = [];
  const parts = turnItems(message, textOf(message.content) || textOf(message.plan), target).flatMap((item) => {
    if (item.type === 'block') {
      const signs = asString(valueAt(item.block, ['signs']));
      const signature = asString(valueAt(item.block, ['thoughtSignature']));
      if (signs === 'media') mediaSignatures.push(signature);
      else if (signs) signatures.set(signs, signature);
      return !signs && isObject(item.block) ? item.block : [];
    }
    const thoughtSignature = signatures.get(item.type);
    signatures.delete(item.type);
    if (item.type === 'text') return toJsonObject({ text: item.text, thoughtSignature });
    const { id, name, arguments: args } = item.call;
    return toJsonObject({ functionCall: { id: ownId(id), name, args }, thoughtSignature });
  });
  const media = message.media.map((part, i) => ({ ...geminiMedia(part), thoughtSignature: mediaSignatures[i] }));
  return [...parts, ...media.map(toJsonObject)];
}

/** Gemini often gives a call no id. The one that Chatfile then made up is left out, so the call goes back as it came. */
function ownId(id: string): string | undefined {
  return /^call\d{5}$/.test(id) ? undefined : id;
}

/** Without ids, Gemini tells the results of one function apart only by their order. */
function inOrderOfCalls(results: OutgoingResult[]): OutgoingResult[] {
  const place = ({ source }: OutgoingResult): number => source.answers?.ordinal ?? Number.MAX_SAFE_INTEGER;
  const waiting = results.toSorted((a, b) => place(a) - place(b));
  return results.flatMap(({ name }) =>
    waiting.splice(
      waiting.findIndex((result) => result.name === name),
      1,
    ),
  );
}

function resultPart(result: OutgoingResult): JsonLike {
  const { name = 'unnamed', media } = result;
  const id = ownId(result.id);
  if (media.length === 0) return { functionResponse: { id, name, response: responseOf(result) } };
  const response = { output: textBesideMedia(result) || undefined };
  return { functionResponse: { id, name, response, parts: media.map(geminiMedia) } };
}

/** A response must be an object, so any other result goes under `output`. */
function responseOf({ content, source }: OutgoingResult): JsonLike {
  const text = textOf(content);
  const value = source.content ?? null;
  // Sources that were labelled for citing are text. So is a value with "$ref", which Gemini takes for a file's name.
  const isValue = text === printAsText(value) && !text.includes('"$ref"');
  return isValue && isObject(value) ? value : { output: isValue ? value : text };
}

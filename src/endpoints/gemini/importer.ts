import { valueAt } from '../../json/path';
import { asString, isObject, type Json, type JsonObject } from '../../json/value';
import { camelCased } from '../camel-case';
import { listAt, type Importer } from '../importer';
import { check } from './check';
import { fromGemini, USERS_OWN } from './import-request';

export const importer: Importer = {
  endpoint: 'gemini-native',
  route: /\/models\/[^/]+:(?:streamG|g)enerateContent$/,
  check,
  isRequest(body, isOnRoute) {
    if (body.has('messages') || body.has('cases')) return false;
    const declares = (tool: Json): boolean =>
      isObject(tool) && (tool.has('functionDeclarations') || tool.has('function_declarations'));
    if (!body.has('contents')) return listAt(body, 'tools').some(declares);
    const hasParts = listAt(body, 'contents').some((turn) => valueAt(turn, ['parts']));
    return isOnRoute || hasParts || body.has('model');
  },
  readRequest: fromGemini,
  isReply: (payload) =>
    listAt(payload, 'candidates').some(isObject) || payload.has('promptFeedback') || payload.has('prompt_feedback'),
  isUnfinished: (payload) => !listAt(inApiForm(payload), 'candidates').some((one) => valueAt(one, ['finishReason'])),
  rewriteReply: (payloads) => payloads.filter(isObject).map(inApiForm),
  noteLosses(payload, notes) {
    if (listAt(payload, 'candidates').some((candidate, i) => i > 0 || valueAt(candidate, ['index'])))
      notes.add("Only the first of the response's candidates was read.");
  },
};

function inApiForm(payload: JsonObject): JsonObject {
  const response = camelCased(payload, USERS_OWN);
  const model = asString(response.get('modelVersion'));
  return model ? response.set('model', model.replace(/^models\//, '')) : response;
}

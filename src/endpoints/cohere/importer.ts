import { valueAt } from '../../json/path';
import { asObject, asString, isObject, toJson, type Json } from '../../json/value';
import { listAt, type Importer } from '../importer';

export const importer: Importer = {
  endpoint: 'cohere',
  route: /\/v2\/chat$/,
  // A chat file takes these requests as they are, so they are read the same whether or not they are recognised.
  isRequest: (body, isOnRoute) => isOnRoute && body.has('messages'),
  readRequest: (body, { readCommon }) => readCommon(body),
  isReply: (payload) =>
    /^(?:message|content|tool-call|tool-plan|citation)-/.test(asString(payload.get('type')) ?? '') ||
    (isObject(payload.get('message')) && payload.has('finish_reason')),
  quotedSources,
};

function quotedSources(payloads: Json[]): Map<string, Json> {
  const sources = new Map<string, Json>();
  const citations = payloads.flatMap((one) => listAt(valueAt(one, ['delta']) ?? one, 'message', 'citations'));
  for (const source of citations.flatMap((citation) => listAt(citation, 'sources'))) {
    const id = asString(valueAt(source, ['id']));
    const data = asObject(valueAt(source, ['document']) ?? valueAt(source, ['tool_output']));
    if (id === undefined || !data) continue;
    sources.set(id, toJson({ id, data: new Map([...data].filter(([key, value]) => key !== 'id' || value !== id)) }));
  }
  return sources;
}

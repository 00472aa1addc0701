import { asString } from '../../json/value';
import { routeUrl } from '../../profiles/target';
import { importer as anthropicImporter } from '../anthropic/importer';
import { anthropic } from '../anthropic/protocol';
import { buildMessages } from '../anthropic/request';
import { modelInRoute, type Importer } from '../importer';
import type { Protocol } from '../protocol';
import { authenticateOnVertex, VERTEX_MODELS } from './access';

/** The endpoint's own default is a Gemini model, which takes another kind of request. */
const USUAL_MODEL = 'claude-haiku-4-5';

const importer: Importer = {
  endpoint: 'vertex',
  route: /\/models\/[^/]+:(?:streamR|r)awPredict$/,
  isRequest: (body, isOnRoute) =>
    body.has('messages') && (isOnRoute || (asString(body.get('anthropic_version'))?.startsWith('vertex') ?? false)),
  readRequest(written, context) {
    const model = modelInRoute(context.route, /\/models\/([^/]+):/) ?? asString(written.get('model'));
    if (!model) context.notes.add(`The request does not name its model, so it was given "${USUAL_MODEL}".`);
    const body = new Map(written).set('model', model ?? USUAL_MODEL);
    body.delete('anthropic_version');
    return anthropicImporter.readRequest(body, context).set('endpoint', 'vertex');
  },
  // Its replies are Anthropic's own.
  isReply: () => false,
};

/** Claude on Vertex AI takes Anthropic's request, with the model in the URL and the API's version in the body. */
export const vertexClaude: Protocol = {
  ...anthropic,
  url(target, streams) {
    // A dated version follows an "@", which Google's routes have unescaped.
    const model = encodeURIComponent((target.model ?? '').replace(/^.*\//, '')).replaceAll('%40', '@');
    return routeUrl(target, `/models/${model}:${streams ? 'streamRawPredict' : 'rawPredict'}`);
  },
  authenticate: authenticateOnVertex,
  sends: 'messages',
  build(chat, outgoing, target) {
    const translation = buildMessages(chat, outgoing, target);
    translation.body.delete('model');
    return { ...translation, body: new Map([['anthropic_version', 'vertex-2023-10-16'], ...translation.body]) };
  },
  models: VERTEX_MODELS,
  importer,
};

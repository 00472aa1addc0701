import { valueAt } from '../../json/path';
import { isBlank, listAt, type Importer } from '../importer';

export const completionImporter: Importer = {
  endpoint: 'openai',
  route: /\/chat\/completions$/,
  // A chat file has the form of these requests, so they are read the same whether or not they are recognised.
  isRequest: (body, isOnRoute) => isOnRoute && body.has('messages'),
  readRequest: (body, { readCommon }) => readCommon(body),
  isReply: (payload) => Array.isArray(payload.get('choices')),
  noteLosses(payload, notes) {
    for (const choice of listAt(payload, 'choices')) {
      if (valueAt(choice, ['index'])) notes.add('Only the first of the choices was taken.');
      const message = valueAt(choice, ['message']) ?? valueAt(choice, ['delta']);
      for (const key of ['audio', 'function_call', 'logprobs']) {
        if (!isBlank(valueAt(message, [key]) ?? valueAt(choice, [key])))
          notes.add(`The response's "${key}" was left out.`);
      }
    }
  },
};

export const mistralImporter: Importer = {
  ...completionImporter,
  endpoint: 'mistral',
  isOwnDialect: (text) => /"reference_ids":|"thinking":\[/.test(text),
};

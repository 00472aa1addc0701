import { endpointNames, profileOf } from '../../profiles/target';
import { question } from '../examples';
import { changeTo } from '../fixes';
import { didYouMean } from '../suggest';
import type { Rule } from '../types';
import { guessOr, quote } from '../wording';

export const unknownEndpoint: Rule = {
  id: 'unknown-endpoint',
  severity: 'warning',
  summary: 'The endpoint is neither built in nor one of yours.',
  explanation:
    '`endpoint` takes a name, never a URL or a key, so that a file cannot choose where your key goes. Define your ' +
    "own under `chatfile.endpoints` in user settings, or pass `--endpoints FILE`. No provider's rules apply until " +
    'the name is known. A name that is like no known one may be defined on another machine, and is only a note.',
  example: { endpoint: 'mistrall', messages: [question] },
  *check({ chat: { endpoint }, definitions }) {
    if (!endpoint || profileOf(endpoint, definitions)) return;
    const path = ['endpoint'];
    const advice = 'Define it under "chatfile.endpoints" in your settings, or with --endpoints.';
    if (endpoint.includes('://')) {
      yield { path, severity: 'error', message: `"endpoint" takes a name, never a URL. ${advice}` };
      return;
    }
    const guess = didYouMean(endpoint, endpointNames(definitions));
    yield {
      path,
      severity: guess ? undefined : 'info',
      message: `No endpoint is named ${quote(endpoint)} here. ${guessOr(guess, advice)}`,
      fixes: guess ? [changeTo(path, guess)] : [],
    };
  },
};

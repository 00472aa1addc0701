// Reads the recordings that Chatfile 0.2 wrote. They become version 2 when something is next recorded into them.
import { parseValue } from '../json/parse';
import { valueAt } from '../json/path';
import { asObject, asString, toJson, type Json, type JsonLike } from '../json/value';
import { checked, type Take } from './take';

export type TakeOfVersion1 = Pick<Take, 'recorded' | 'endpoint' | 'type' | 'model' | 'time_ms' | 'scripted'> & {
  exchanges: { hash: string; request?: JsonLike; response: string[] }[];
  /** `result` is JSON text. */
  results?: { call: number; name: string; result: string }[];
};

/** Version 1 did not mark a crash, so it is known by the words that Chatfile 0.2 gave the model in place of a result. */
const CRASH_MESSAGES = [
  // An exception's class may have any name, such as Django's DoesNotExist.
  /^[A-Z]\w*: /,
  /^(?:The process for |The MCP server ?)?\S* ?(?:exited with status \d+|was ended by SIG|could not be started \()/,
  /^The handler timed out after \d+ ms and was stopped\./,
  /^The request to \S+ failed: /,
  /^The result is larger than the limit of \d+ MB\./,
  /^The function ran, but its result holds /,
  /^Cannot read .+: there is no such file\.$/,
  /^The (?:handler|"\w+")(?: of the handler)? for "/,
  /^The environment variable \w+ is not set\.$/,
  /^\S+ (?:does not export|has no|has no entry for) "[^"]+"\.$|^"[^"]+" is not a function\.$/,
];

/** Throws if the take is damaged. */
export function migrateTake({
  recorded,
  endpoint,
  type,
  model,
  time_ms,
  scripted,
  exchanges,
  results,
}: TakeOfVersion1): Take {
  return checked({
    recorded,
    endpoint,
    type,
    model,
    time_ms,
    scripted,
    results: results?.map(({ call, name, result: text }) => {
      const result = parseValue(text) ?? null;
      return { call, name, result, crashed: isCrash(result) || undefined };
    }),
    exchanges: exchanges.map(({ hash, request, response }) => {
      if (!response.every((event) => typeof event === 'string')) throw new TypeError('An event is not text.');
      return {
        facts: { hash },
        request: () => (request === undefined ? undefined : toJson(request)),
        response: () => response,
      };
    }),
  });
}

function isCrash(result: Json): boolean {
  const message = asObject(result)?.size === 1 ? asString(valueAt(result, ['error'])) : undefined;
  return message !== undefined && CRASH_MESSAGES.some((pattern) => pattern.test(message));
}

// What tracing services and browsers export, and the request logs that people write themselves.
import { IMPORTERS, protocolOf } from '../../endpoints/registry';
import { reasonInBody } from '../../endpoints/provider-error';
import { valueAt } from '../../json/path';
import { printAsText } from '../../json/print';
import { asArray, asNumber, asObject, asString, isObject, toJsonObject, type Json } from '../../json/value';
import { PROFILES } from '../../profiles/profiles';
import { isResponse } from '../in/response';
import { payloadsIn, type Outcome } from '../join-exchange';
import { noteOtherKeys } from '../notes';
import { documentOf, listOf, outcomeOf, parsed, requestOf } from './messages';
import type { Step, TraceReader } from './types';

/** A LangSmith run, with those below it. */
export const readLangSmith: TraceReader = (value, notes) => {
  const field = (...path: string[]): Json | undefined => valueAt(value, path) ?? undefined;
  const type = asString(field('run_type'))?.toLowerCase();
  if (type === undefined) return undefined;
  const place = { trace: asString(field('trace_id')), time: timeOf(field('start_time')) };
  const below = listOf(field('child_runs')).flatMap((child) => readLangSmith(child, notes) ?? []);
  if (type === 'retriever') {
    const documents = listOf(field('outputs', 'documents') ?? field('outputs', 'output')).map(documentOf);
    return [{ kind: 'retrieval', ...place, documents }, ...below];
  }
  if (type !== 'llm' && type !== 'chat_model') return below;
  const request = requestOf(
    field('inputs', 'prompts') ? valueAt(field('inputs', 'prompts'), [0]) : field('inputs'),
    field('extra', 'invocation_params'),
    notes,
  );
  const output =
    asObject(field('outputs'))?.size === 1 ? (field('outputs', 'output') ?? field('outputs')) : field('outputs');
  return [{ kind: 'call', ...place, request, outcome: outcomeOf(output, field('error'), notes) }, ...below];
};

/** A Langfuse observation, or a trace, a session or a page of its API that holds some. */
export const readLangfuse: TraceReader = (value, notes) => {
  const field = (...keys: string[]): Json | undefined =>
    keys.map((key) => valueAt(value, [key]) ?? undefined).find((one) => one !== undefined);
  const trace = asString(field('traceId', 'trace_id'));
  const type = asString(field('type'))?.toUpperCase();
  if (trace === undefined || type === undefined) {
    const read = listOf(field('observations', 'traces', 'data')).map((one) => readLangfuse(one, notes));
    return read.some(Boolean) ? read.flatMap((steps) => steps ?? []) : undefined;
  }
  const place = { trace, time: timeOf(field('startTime', 'start_time')) };
  if (type === 'RETRIEVER')
    return [{ kind: 'retrieval', ...place, documents: listOf(field('output')).map(documentOf) }];
  if (type !== 'GENERATION') return [];
  const settings = new Map([
    ...toJsonObject({ model: field('model', 'providedModelName', 'provided_model_name') }),
    ...(asObject(parsed(field('modelParameters', 'model_parameters'))) ?? []),
  ]);
  const error =
    field('level') === 'ERROR' ? (field('statusMessage', 'status_message') ?? 'The call failed.') : undefined;
  return [
    {
      kind: 'call',
      ...place,
      request: requestOf(field('input'), settings, notes),
      outcome: outcomeOf(field('output'), error, notes),
    },
  ];
};

/** A HAR file's requests to a model. Its headers, which hold the keys, are never read. */
export const readHar: TraceReader = (value) =>
  asArray(valueAt(value, ['log', 'entries']))?.flatMap((entry): Step[] => {
    const field = (...path: string[]): string => printAsText(valueAt(entry, path) ?? '');
    const route = URL.parse(field('request', 'url'))?.pathname ?? '';
    const importer = IMPORTERS.find((one) => one.route.test(route));
    if (!importer || field('request', 'method') !== 'POST') return [];
    const body = Buffer.from(
      field('response', 'content', 'text'),
      field('response', 'content', 'encoding') === 'base64' ? 'base64' : 'utf8',
    );
    const status = Number(field('response', 'status'));
    const outcome = async (): Promise<Outcome> =>
      status >= 300
        ? { failure: { status, message: reasonInBody(body.toString()) } }
        : { payloads: await payloadsIn(body, protocolOf(PROFILES[importer.endpoint])) };
    const request = asObject(parsed(field('request', 'postData', 'text')));
    return [{ kind: 'call', time: Date.parse(field('startedDateTime')), request, route, outcome }];
  });

/** An entry with a `request` and a `response`, each perhaps under `body`. */
export const readLogEntry: TraceReader = (entry, notes) => {
  if (!isObject(entry) || !entry.has('response')) return undefined;
  const [request, response] = ['request', 'response'].map((key) =>
    parsed(valueAt(entry, [key, 'body']) ?? entry.get(key)),
  );
  // A data set may have columns of these names, which then hold text.
  if (!isObject(request) || typeof response === 'string') return undefined;
  noteOtherKeys(entry, ['request', 'response'], "An entry's", notes);
  const payloads = [response ?? []].flat();
  const status = asNumber(valueAt(entry, ['response', 'status_code']));
  const failure = { status, message: printAsText(entry.get('error') ?? 'The log has no reply that can be read.') };
  return [{ kind: 'call', request, outcome: payloads.some(isResponse) ? { payloads } : { failure } }];
};

function timeOf(written: Json | undefined): number {
  return asNumber(written) ?? Date.parse(asString(written) ?? '');
}

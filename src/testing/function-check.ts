import { rawMessages } from '../chat/read';
import { valueAt } from '../json/path';
import { printAsText, printSpaced } from '../json/print';
import { toJsonObject, type JsonObject } from '../json/value';
import { textsIn, type Check, type CheckContext, type Mismatch } from './check';
import { answerOf, callAsData, questionOf, seenCalls, type Transcript } from './transcript';

/** The user's own checks. Unlike handlers, they also run in a replay, since they are part of the test. */
export const checkFunction: Check = async (references, run, context) => {
  const transcript = transcriptAsData(run);
  const mismatches: Mismatch[] = [];
  for (const { text, path } of textsIn(references)) {
    const message = await whyFailed(text, transcript, context);
    if (message !== undefined) mismatches.push({ path, message, actual: answerOf(run) });
  }
  return mismatches;
};

async function whyFailed(
  reference: string,
  transcript: JsonObject,
  { handlers, approve, signal }: CheckContext,
): Promise<string | undefined> {
  const check = await handlers.findCheck(reference);
  if (check.permission && !(await approve(check.permission)))
    return `${reference} was not run, because it has not been approved.`;
  const outcome = await check.run(transcript, signal);
  if (!outcome.ok) return `${reference} could not be run. ${outcome.message}`;
  const { result, crashed } = outcome.value;
  if (crashed) return `${reference} failed: ${printAsText(valueAt(result, ['error']) ?? result)}`;
  if (result === true) return undefined;
  if (typeof result === 'string' && result !== '') return result;
  const advice = result === false ? '' : ' It must return true to pass, or a text that says why not.';
  return `${reference} returned ${printSpaced(result)}.${advice}`;
}

function transcriptAsData(run: Transcript): JsonObject {
  return toJsonObject({
    question: questionOf(run),
    calls: seenCalls(run).map(callAsData),
    answer: answerOf(run),
    messages: rawMessages(run.chat),
    documents: run.chat.documents.map(({ value }) => value),
  });
}

import type { JsonLike } from '../json/value';
import { quote, textsIn, type Check, type Mismatch } from './check';
import { allSaid, answerOf, callAsData, questionOf, seenCalls, spokenText, type Transcript } from './transcript';

/** Each statement is a request of its own, so that changing one leaves the others' recorded verdicts good. */
export const checkJudge: Check = async (statements, run, { judge, signal }) => {
  const data = turnAsData(run);
  const mismatches: Mismatch[] = [];
  for (const { text, path } of textsIn(statements)) {
    const verdict = await judge({ statement: text, instruction: instructionFor(text), data: () => data }, signal);
    if (!verdict.ok) {
      mismatches.push({ path, message: `The judge gave no verdict on ${quote(text)}. ${verdict.message}` });
    } else if (!verdict.value.pass) {
      const message = `The judge disagrees: ${verdict.value.reason ?? 'it gave no reason.'}`;
      mismatches.push({ path, message, expected: text, actual: answerOf(run) });
    }
  }
  return mismatches;
};

function instructionFor(statement: string): string {
  return [
    "You check what an AI assistant did. You get the user's question, the assistant's tool calls with their results, " +
      'and its answer. Decide whether this statement about the assistant is true:',
    statement,
    'Set "pass" to true only if the data shows that the statement is true.',
  ].join('\n\n');
}

function turnAsData(run: Transcript): JsonLike {
  const { chat, given } = run;
  const earlier = chat.messages
    .slice(0, given - 1)
    .filter(({ role }) => role === 'user' || role === 'assistant')
    .map((message) => ({ role: message.role, text: spokenText(chat, message) }))
    .filter(({ text }) => text !== '');
  const besideCalls = allSaid(run).slice(0, -1).filter(Boolean);
  return {
    documents: chat.documents.length > 0 ? chat.documents.map(({ value }) => value) : undefined,
    earlier_messages: earlier.length > 0 ? earlier : undefined,
    question: questionOf(run),
    calls: seenCalls(run).map(callAsData),
    said_before_the_answer: besideCalls.length > 0 ? besideCalls : undefined,
    answer: answerOf(run),
  };
}

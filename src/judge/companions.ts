// Some sentences say little on their own, so a judge gets them together with another.
import type { Statement } from '../citations/statements';
import { PRONOUNS } from '../citations/vocabulary';
import { Wording } from '../citations/wording';

/**
 * The answer to a question, the question to an answer, what follows a colon, and the sentence that says what "it" is.
 * `neighbour` gives the statement that stands so many places after this one.
 */
export function companionsOf(statement: Statement, neighbour: (steps: number) => Statement | undefined): Statement[] {
  if (statement.kind !== 'sentence') return [];
  const [previous, next] = [neighbour(-1), neighbour(1)];
  const subject = refersBack(statement) && [-1, -2, -3].map(neighbour).find((one) => one && !refersBack(one));
  const question = previous && endsWith(previous, /[?？]\**$/) && !endsWith(statement, /[?？]\**$/) && previous;
  const sequel = endsWith(statement, /[?？:：]\**$/) && next;
  return [subject, question, sequel].flatMap((companion) => companion || []);
}

function endsWith({ fields }: Statement, ending: RegExp): boolean {
  return ending.test(fields.at(-1)!.text.slice(-4));
}

/** Whether a sentence opens with a pronoun, so that an earlier one says what it is about. */
export function refersBack({ kind, fields }: Statement): boolean {
  return kind === 'sentence' && PRONOUNS.has(new Wording(fields[0]!.text).tokens[0]?.text ?? '');
}

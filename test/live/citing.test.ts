// How often the embedded model cites the right source. CHATFILE_QUESTIONS=tuning asks the tuning questions instead.
import { expect, test } from 'vitest';
import { citationsOf } from '../../src/citations/resolve';
import { supportOf } from '../../src/citations/support';
import { parseTags } from '../../src/citations/tags';
import { assistant, call, calling, chatOf, result, user } from '../support/chat';
import { embeddedReply, useEngine } from '../support/embedded-engine';
import { embeddedModel } from '../support/live-model';
import { FRESH, TUNING } from './citing-questions';

const SETS = process.env.CHATFILE_QUESTIONS === 'tuning' ? TUNING : FRESH;
const MOST_STEPS = 3;

/** Nothing forces a call, so an answer that skips the tool has nothing to cite and counts as wrong. */
async function converse({ tool, sources }, question, model) {
  const file = { ...(tool ? { tools: [tool] } : { documents: sources }), enable_citations: true, max_tokens: 120 };
  const messages = [user(question)];
  for (let step = 1; ; step++) {
    const { content, calls } = await embeddedReply(chatOf({ ...file, messages }), model);
    if (calls.length === 0 || step === MOST_STEPS)
      return { content, chat: chatOf({ ...file, messages: [...messages, assistant(content)] }) };
    const made = calls.map(({ name, arguments: args }, i) => call(`call${step}${i}`, name, args));
    messages.push(calling(...made), ...made.map(({ id }) => result(id, sources)));
  }
}

test('the embedded model cites its sources', { timeout: 60 * 60_000 }, async () => {
  const [model] = await Promise.all([embeddedModel(), useEngine()]);
  const outcomes = [];
  for (const set of SETS) {
    for (const [question, item] of set.questions) {
      const { content, chat } = await converse(set, question, model);
      const citations = citationsOf(chat);
      const cited = citations.flatMap(({ targets }) => targets.map(({ source }) => source?.item));
      const broken = parseTags(content).problems.length > 0 || cited.includes(undefined);
      const right = !broken && cited.length > 0 && cited.every((each) => each === item);
      outcomes.push({ broken, right, hasTool: Boolean(set.tool) });
      console.log(
        `${right ? '✓' : '✗'} ${item} ${question} ${JSON.stringify(content)} ${citations.map(supportOf).join()}`,
      );
    }
  }
  const [broken, right] = ['broken', 'right'].map((key) => outcomes.filter((outcome) => outcome[key]));
  console.log(
    `Of ${outcomes.length} answers, ${broken.length} have a broken tag, and ${right.length} cite only the right source ` +
      `(${right.filter(({ hasTool }) => hasTool).length} of those through a tool).`,
  );
  expect(broken).toEqual([]);
  expect(right.length).toBeGreaterThanOrEqual(0.85 * outcomes.length);
});

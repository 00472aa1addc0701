// How often a real model's tags come back well formed under inline grounding. It prints the figures, good or poor.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { citationsOf } from '../../src/citations/resolve';
import { supportOf } from '../../src/citations/support';
import { parseTags } from '../../src/citations/tags';
import { createEndpoint } from '../../src/endpoints/endpoint';
import { resolveTarget } from '../../src/profiles/target';
import { assistant, chatOf, user } from '../support/chat';
import { startLiveModel } from '../support/live-model';
import { HELD_OUT, TUNING } from './questions';

const SET = process.env.CHATFILE_QUESTIONS === 'tuning' ? TUNING : HELD_OUT;

let model;
beforeAll(async () => {
  model = await startLiveModel({ ownTemplate: true });
});
afterAll(() => model?.stop());

/** The text as the model wrote it, and as a run would save it. */
async function answer(file) {
  const chat = chatOf(file);
  const target = resolveTarget(chat, { endpoint: 'llamacpp', model: model.name, baseUrl: model.baseUrl }).value;
  let written = '';
  for await (const event of createEndpoint(target, { fetch }).send(chat, new AbortController().signal)) {
    if (event.type === 'text') written += event.text;
    if (event.type === 'failure') throw new Error(event.failure.message);
    if (event.type === 'reply') return { written, saved: event.reply.content };
  }
}

test('inline grounding on a real model', { timeout: 30 * 60_000 }, async () => {
  const outcomes = [];
  for (const { documents, questions } of SET) {
    for (const [question, item] of questions) {
      const file = { documents, grounding: 'inline', temperature: 0, max_tokens: 60, messages: [user(question)] };
      const { written, saved } = await answer(file);
      const { text, spans, problems } = parseTags(written);
      // Whatever the model did with its tags, its words all arrive.
      expect(parseTags(saved).text).toBe(text);
      expect(text).not.toBe('');
      const citations = citationsOf(chatOf({ documents, messages: [assistant(saved)] }));
      const wellFormed = spans.length > 0 && problems.length === 0;
      const right = wellFormed && citations.every(({ targets }) => targets.some(({ source }) => source?.item === item));
      outcomes.push({ tagged: spans.length > 0, wellFormed, right });
      console.log(`${item} ${question} ${JSON.stringify(written)} ${citations.map(supportOf).join()}`);
    }
  }
  const count = (key) => outcomes.filter((outcome) => outcome[key]).length;
  console.log(
    `${model.name}, ${outcomes.length} answers of at most 60 tokens: ${count('tagged')} have a well-formed tag, ` +
      `${count('wellFormed')} have no broken one besides, and ${count('right')} of those cite only the right document.`,
  );
});

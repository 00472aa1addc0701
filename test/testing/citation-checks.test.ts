import { expect, test } from 'vitest';
import { ok, problem } from '../../src/common/result';
import { testsOf } from '../../src/testing/cases';
import { checkExpectations } from '../../src/testing/expectations';
import { assistant, chatOf, user } from '../support/chat';

const cite = (text) => `<co>${text}</co: 0:[0]>`;
const REFUNDS = 'Refunds take 5 days.';
const GROUNDED = { grounded: true };

/** `says` is what the judge answers. Without it, the judge cannot be reached. */
async function check(expectation, source, answer, says?: boolean) {
  const chat = chatOf({
    documents: [source],
    messages: [user('I am customer C77.'), assistant(answer)],
    expect: expectation,
  });
  let asked = 0;
  const judge = async () => (
    asked++,
    says === undefined ? problem('network', 'Down.') : ok({ pass: says, reason: 'Why.' })
  );
  const run = { chat, given: 1, calls: [], faults: new Map(), requests: 1 };
  const found = await checkExpectations(testsOf(chat)[0].turns[0].expectations, run, { judge });
  return { failure: found[0]?.message, asked };
}

test.each([
  [GROUNDED, { status: 'Unpaid' }, cite('Paid')],
  [GROUNDED, '€5 for 10 weeks', cite('$5 for 10 days')],
  [GROUNDED, REFUNDS, cite('Refunds take 50 days')],
  [GROUNDED, REFUNDS, `${cite('Refunds')} take 90 days and cost $400.`],
  [GROUNDED, REFUNDS, `${cite(REFUNDS)} Your case is X123.`],
  [GROUNDED, REFUNDS, `${cite(REFUNDS)} It will be done by March 3, 2025.`],
  [GROUNDED, `${REFUNDS} Gifts are not refunded.`, `${cite(REFUNDS)} Gifts are refunded.`],
  [GROUNDED, REFUNDS, `<think>${cite(REFUNDS)}</think>Soon.`],
  [{ cited: '07:15' }, '06:40', cite('07:15')],
  [{ cited: 'Paid' }, { status: 'Unpaid' }, cite('Paid')],
])('%j fails by words alone, whatever a judge would say: %j, %j', async (expectation, source, answer) => {
  expect(await check(expectation, source, answer, true)).toEqual({ failure: expect.any(String), asked: 0 });
});

test.each([
  [GROUNDED, { status: 'Paid' }, `Hello, C77! It is ${cite('Paid')}. We are here for you. Shall I send 2 copies?`],
  [GROUNDED, REFUNDS, `<think>Is it 90 days? Say 91.</think>${cite(REFUNDS)}`],
  [GROUNDED, REFUNDS, `1. ${cite(REFUNDS)}\n2. That is all.\n\n\`\`\`\nsleep 99\n\`\`\``],
  [{ cited: '5 days' }, REFUNDS, cite('You get your money back in 5 days')],
])('%j passes with no judge: %j, %j', async (expectation, source, answer) => {
  expect(await check(expectation, source, answer)).toEqual({ failure: undefined, asked: 0 });
});

test.each([
  [GROUNDED, { error: 'The database is down.' }, cite('it has been paid in full')],
  [GROUNDED, REFUNDS, cite('We will send you a free laptop')],
  [GROUNDED, 'Bob owes Alice', cite('Alice owes Bob')],
  [GROUNDED, { lamp: 100, desk: 250 }, `Together that is ${cite('350')}.`],
  [GROUNDED, { lamp: 100, desk: 250 }, `They are ${cite('100')} and ${cite('250')}. That makes 350.`],
  [{ cited: 'free laptop' }, REFUNDS, cite('We will send you a free laptop')],
])('%j is left to the judge: %j, %j', async (expectation, source, answer) => {
  expect(await check(expectation, source, answer, true)).toEqual({ failure: undefined, asked: 1 });
  expect((await check(expectation, source, answer, false)).failure).toContain('says the judge: Why.');
  expect((await check(expectation, source, answer)).failure).toContain('The judge gave no verdict');
});

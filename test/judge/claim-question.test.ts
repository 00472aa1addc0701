import { expect, test } from 'vitest';
import { claimsOf } from '../../src/citations/claims';
import { keyOfClaim } from '../../src/citations/verdicts';
import { questionAbout } from '../../src/judge/claim-question';
import { assistant, call, calling, chatOf, result, user } from '../support/chat';

const firstClaim = (chat) => claimsOf(chat, chat.messages.at(-1))[0];
const briefAbout = (claim, document) => {
  const chat = chatOf({ documents: [document], messages: [user('?'), assistant(`<co>${claim}</co: 0:[0]>`)] });
  return questionAbout(firstClaim(chat)).brief();
};

test('the judge is told what a result was asked for, and its verdict lapses when that changes', () => {
  const claimOn = (city) => {
    const exchange = [calling(call('c', 'weather', { city })), result('c', { sky: 'overcast' })];
    return firstClaim(chatOf({ messages: [user('?'), ...exchange, assistant('Rome is <co>cloudy</co: 0:[0]>.')] }));
  };
  const question = questionAbout(claimOn('Oslo'));
  expect(question.data().passages[0]).toMatch(/city: Oslo[^]*overcast/);
  expect(question.brief().texts.Document).toMatch(/city: Oslo[^]*overcast/);
  expect(keyOfClaim(claimOn('Oslo'))).not.toBe(keyOfClaim(claimOn('Rome')));
});

test('a small judge gets the sentences that cover the claim, and few that only repeat its words', () => {
  const repeats = Array.from({ length: 80 }, (_, i) => `Refunds are a matter for desk ${i} of the main office.`);
  const document = ['Refunds take five days.', ...repeats, 'Vouchers arrive by post.'].join(' ');
  const { Document } = briefAbout('A refund needs five days, and a voucher is posted.', document).texts;
  expect(Document).toMatch(/Refunds take five days\..*Vouchers arrive by post\./);
  expect(Document.length).toBeLessThan(600);
});

test('a small judge reads a short span in its sentence, and is asked about that span alone', () => {
  const answer = 'It is <co>mild</co: 0:[0]> in Rome and <co>cold</co: 0:[1]> in Oslo.';
  const chat = chatOf({ documents: ['Rome: 19°C', 'Oslo: -4°C'], messages: [user('?'), assistant(answer)] });
  expect(questionAbout(firstClaim(chat)).brief()).toMatchObject({
    texts: { Document: 'Rome: 19°C', Claim: 'It is mild in Rome and cold in Oslo.' },
    question: expect.stringContaining('about "mild"'),
  });
});

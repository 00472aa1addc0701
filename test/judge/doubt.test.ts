import { expect, test } from 'vitest';
import { claimsOf } from '../../src/citations/claims';
import { questionAbout } from '../../src/judge/claim-question';
import { assistant, call, calling, chatOf, result, user } from '../support/chat';

const FERRY = 'The SeaStar ferry leaves the north pier of Bergen at dawn, and takes 40 cars and 12 buses.';

const doubtIn = (chat) => questionAbout(claimsOf(chat, chat.messages.at(-1))[0]).brief().doubt;
const doubtAbout = (claim, document = FERRY) =>
  doubtIn(chatOf({ documents: [document], messages: [user('?'), assistant(`<co>${claim}</co: 0:[0]>`)] }));
const least = doubtAbout('At dawn the ferry is leaving the pier.');

test.each([
  'The ferry departs early.',
  'Normally the ferry leaves Bergen at dawn.',
  'It is dawn. Soon the SeaStar leaves.',
])('a short paraphrase raises no doubt: %s', (claim) => expect(doubtAbout(claim)).toBe(least));

test('the doubt grows with what a claim adds', () => {
  const some = doubtAbout('The ferry leaves the pier at dawn, with free breakfast and live music.');
  const much = doubtAbout('The ferry leaves at dawn, with free breakfast, live music, heated cabins and a sauna.');
  expect(some).toBeGreaterThan(least);
  expect(much).toBeGreaterThan(some);
});

test.each(['The ferry leaves the north pier of Tromsø at dawn.', 'SeaStarMax leaves the north pier at dawn.'])(
  'a name that the passages lack takes more than an even Yes: %s',
  (claim) => expect(doubtAbout(claim)).toBeGreaterThan(0),
);

test.each([
  ['You can return goods up to 45 days after purchase.', 'Goods can be returned within 45 days of delivery.', 2.6],
  ['The pool is heated in summer.', 'The pool is heated in winter.', 2.6],
  ['Shipping is free', 'Shipping is free if you spend $50.', 2.6],
  ['A dividend will be paid next year.', 'The board may consider a dividend next year.', 0.5],
])('a small change to the source’s sentence takes a surer Yes: %s', (claim, document, odds) => {
  expect(doubtAbout(claim, document)).toBeGreaterThan(odds);
});

test.each([
  ['You can return goods up to 45 days after delivery.', 'Goods can be returned within 45 days of delivery.'],
  ['A dividend is possible next year.', 'The board may consider a dividend next year.'],
  ['Contoso was bought by Northwind.', 'In May the firm Northwind bought Contoso.'],
])('the same sense raises no doubt: %s', (claim, document) => expect(doubtAbout(claim, document)).toBe(least));

test('a short span that its sentence seems to misuse takes a surer Yes', () => {
  const documents = ['Backups run every night and are kept for 14 days.'];
  const messages = [user('?'), assistant('Logs are kept for <co>14 days</co: 0:[0]>.')];
  expect(doubtIn(chatOf({ documents, messages }))).toBeGreaterThan(2.6);
});

test('a name is not found inside another', () => {
  expect(doubtAbout('We deliver to Oman.', 'We ship to Romania.')).toBeGreaterThan(0);
});

test('a name is known from the title, or from what a tool was asked', () => {
  expect(doubtAbout('The ferry to Tromsø departs at dawn.', { title: 'Tromsø', text: FERRY })).toBe(least);
  const exchange = [calling(call('c', 'weather', { city: 'Oslo' })), result('c', { sky: 'light rain' })];
  const answer = assistant('<co>Rain falls lightly in Oslo</co: 0:[0]>.');
  expect(doubtIn(chatOf({ messages: [user('?'), ...exchange, answer] }))).toBe(least);
});

test('a figure that the passages lack takes a Yes that is all but certain', () => {
  expect(doubtAbout('There is room for 52 vehicles.')).toBeGreaterThan(Math.log(0.98 / 0.02));
});

test.each([
  '渡轮在黎明时分从北边的码头出发，可以运载汽车和公共汽车。',
  'Die Fähre SeaStar verlässt im Morgengrauen den nördlichen Anleger von Bergen und nimmt 40 Autos mit.',
])('a translation is not doubted for each of its words: %s', (claim) => {
  expect(doubtAbout(claim)).toSatisfy((doubt) => doubt > 0 && doubt < 2);
});

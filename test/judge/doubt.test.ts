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

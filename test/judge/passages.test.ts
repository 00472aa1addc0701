// Synthetic sources, each too long for a small judge to get whole.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { claimsOf } from '../../src/citations/claims';
import { questionAbout } from '../../src/judge/claim-question';
import { assistant, chatOf, user } from '../support/chat';

const FILLER = Array.from({ length: 40 }, (_, i) => ` Shelf ${i + 100} holds some books about gardens. `).join('');

function questionOn(claim, ...documents) {
  const answer = `<co>${claim}</co: 0:[${[...documents.keys()]}]>`;
  const chat = chatOf({ documents, messages: [user('?'), assistant(answer)] });
  return questionAbout(claimsOf(chat, chat.messages.at(-1))[0]);
}
const shownFor = (claim, ...documents) => questionOn(claim, ...documents).brief().texts.Document;

const RETURNS = ['Any item can be returned within 30 days.', 'Items can be returned within 30 days.'];

test.each([
  [...RETURNS, 'Sale items cannot be returned.'],
  [...RETURNS, 'This does not apply to software.'],
  [...RETURNS, 'That holds only for members.'],
  [...RETURNS, 'However, software is final sale.'],
  ['任何商品都可以退货。', '商品可在三十天内退货。', '但软件除外。'],
  ['The ferry departs from the north pier.', 'The ferry leaves from the north pier.', 'The ferry is cancelled.'],
  ['The laptop has a bright display and is waterproof.', 'The laptop has a bright display.', 'It is not waterproof.'],
  ['Refunds arrive within a week.', 'Refunds are handled by the billing team.', 'Refunds take five days.'],
])('for "%s", the judge is shown "%s" with "%s"', (claim, first, second) => {
  expect(shownFor(claim, `${FILLER}${first} ${second}${FILLER}`)).toContain(`${first} ${second}`);
});

test('the judge is shown a correction that stands far off, or in another source', () => {
  const [claim, stated] = ['Delivery to Norway is priced at $5.', 'Delivery to Norway costs $5.'];
  const correction = 'Correction: delivery now costs $9.';
  expect(shownFor(claim, stated + FILLER + correction)).toContain(correction);
  expect(shownFor(claim, stated + FILLER, correction)).toContain(correction);
});

const orders = (count) => ({
  orders: Array.from({ length: count }, (_, i) => ({
    id: `A-${i}`,
    status: i === count - 2 ? 'Overdue' : 'Paid',
    customer: 'Ann Lee',
  })),
});

test.each([12, 500])('for a claim about all of %i records, the judge is shown the exception', (count) => {
  const question = questionOn("All of Ann Lee's orders have been paid.", orders(count));
  for (const shown of [question.brief().texts.Document, question.data().passages.join()]) {
    expect(shown).toContain('Overdue');
    expect(shown.includes('Rows that are not shown')).toBe(count === 500);
  }
  expect(question.brief().doubt).toBeGreaterThan(2);
});

test('the judge is shown the rows that a claim compares, and no others for a claim about one row', () => {
  const document = `plan,price\nBasic,12\nStarter,5\nTeam,30\n\n${FILLER}`;
  expect(shownFor('Basic is the cheapest.', document)).toMatch(/Basic.*Starter.*Team/);
  expect(shownFor('Basic suits a guest.', document)).not.toContain('Starter');
});

const RISKS = Array.from({ length: 150 }, (_, i) => `risk number ${i}`).join(', ');

test('a sentence that is too long to show whole keeps its opening and its denial', () => {
  const policy = `The insurer, as agreed, will not pay for war, ${RISKS}, flood damage, or pollution.`;
  expect(shownFor('Flood damage is covered.', policy.slice(0, 1500) + policy.slice(-40))).toMatch(
    /^The insurer,.*will not pay.*flood damage/,
  );
});

test('such a sentence is shown from its start if it shares no word with the claim', () => {
  expect(shownFor('可以退款。', `We refund ${RISKS.slice(0, 1800)}.`)).toMatch(/^We refund risk number 0/);
});

test.each([
  ['Markdown', '## Basic', '## Pro', '\n'],
  ['underlined', 'Basic\n-----', 'Pro\n---', '\n'],
  ['bold', '**Basic**', '**Pro**', '\n'],
  ['plain', 'Basic', 'Pro', '\n'],
  ['numbered', '## 1. Basic', '## 2. Pro', '\n'],
  ['plain and numbered', '1. Basic', '2. Pro', '\n'],
  ['a question', 'What is in Basic?', 'Pro, anyone?', '\n'],
  ['with a full stop inside', 'Basic', 'Pro (incl. VAT)', '\n'],
  ['bold, with a subtitle', '**Basic**', '**Pro**\n\n$30 per month', '\n'],
  ['plain, with a subtitle', 'Basic', 'Pro\n\nFor large teams', '\n'],
  ['underlined, saved on Windows', 'Basic\n===', 'Pro\n===\n\nNotes\n---\nSee below.', '\r\n'],
  ['Markdown, saved on Windows', '## Basic', '## Pro', '\r\n'],
  ['plain, saved on Windows', 'Basic', 'Pro', '\r\n'],
])('an item of a list is shown under its own heading: %s', (_, basic, pro, newline) => {
  const lines = [basic, '', 'Includes:', '- Email', '', FILLER, '', pro, '', 'Includes:', '- Single sign-on', ''];
  const document = lines.join('\n').replaceAll('\n', newline);
  expect(shownFor('Basic comes with single sign-on.', document)).toMatch(
    /Basic[^]*\n# (?:2\. )?Pro[^]*Includes:\sSingle sign-on/,
  );
});

test('a sentence is shown under all the headings that enclose it, and no earlier one', () => {
  const document = `# Plans\n## Trial\n${FILLER}\n## Pro\n### Limits\n${FILLER}\nUploads may be 5 GB.`;
  expect(shownFor('Files of 5 GB can be uploaded.', document)).toMatch(
    /^# Plans\n## Pro\n### Limits\n[^#]*Uploads may/,
  );
});

test('a label holds for its own paragraph only', () => {
  const document = `Not included:\nParking costs extra.\n\nBreakfast is served daily.${FILLER}`;
  expect(shownFor('There is a charge for parking.', document)).toMatch(/Not included:\sParking/);
  expect(shownFor('Guests get breakfast.', document)).not.toContain('Not included');
});

test.each(['# Remove the trial', 'Remove the trial', 'Remove the trial:'])(
  'no line of code is a heading: %s',
  (line) => {
    const document = `## Pro\n${FILLER}\n\n~~~sh\nsetup\n\n${line}\n\nrm trial\n~~~\nUploads may be 5 GB.`;
    expect(shownFor('Files of 5 GB can be uploaded.', document)).toMatch(/^# Pro\n[^#\n]*Uploads may/);
  },
);

test('a lead-in holds for every item of its list, also past blank lines', () => {
  const document = `${FILLER}\nRead this well. We do not cover:\n\n- War.\n\n- Flood damage.\n\nTheft is covered.`;
  expect(shownFor('Flood damage is insured.', document)).toMatch(/^We do not cover:\nFlood damage\./);
  expect(shownFor('Theft is insured.', document)).toMatch(/^Theft is covered/);
});

test.each([
  'We do not cover:\n\nWar\nFlood damage\nRiots',
  'We do not cover:\n\nWar\n\nFlood damage\n\nRiots',
  'We do not cover:\n\n1. War\n\n2. Flood damage',
  'We do not cover:\n- Unrest:\n  - War\n- Flood damage',
  'Exclusions\n~~~~~~~~~~\n\nWe do not cover:\n\n- War\n- Flood damage',
  '```yaml\nWe do not cover:\n  - War\n  - Flood damage\n```',
])('an item is shown with its lead-in, whatever it looks like: %j', (list) => {
  expect(shownFor('Flood damage is insured.', `${FILLER}\n\n${list}`)).toMatch(/We do not cover:[^]*Flood damage/);
});

test('a lead-in does not reach past the title that ends its list', () => {
  const document = `${FILLER}\n\nCovered:\n- Fire\n\nExclusions\n\n- Flood damage\n- War`;
  expect(shownFor('Flood damage is insured.', document)).toMatch(/^# Exclusions\nFlood damage/);
});

test('a heading does not reach into the next string of a record', () => {
  const document = { old: `# Withdrawn\n${FILLER}`, current: `${FILLER}\nUploads may be 5 GB.` };
  expect(shownFor('Files of 5 GB can be uploaded.', document)).not.toContain('Withdrawn');
});

test('a lead-in is shown once, which leaves room for every item that the claim names', () => {
  const items = ['backups', 'audits', 'alerts', 'exports', 'webhooks', 'themes', 'roles', 'invoices', 'quotas', 'logs'];
  const leadIn =
    'Here is everything that you and your whole team will get on the day when you move over to our service:';
  const document = `${FILLER}\n${leadIn}\n${items.map((item) => `- Unlimited ${item}, at no charge.`).join('\n')}`;
  const shown = shownFor(`You are given ${items.join(', ')}.`, document);
  expect(shown.split(leadIn)).toHaveLength(2);
  for (const item of items) expect(shown).toContain(item);
});

test('a sentence that opens with "it" is shown with its subject, and a gap is marked', () => {
  const document = `The Basic plan is cheap.${FILLER}Next comes Pro. It is new. It has single sign-on.`;
  expect(shownFor('The Basic plan offers single sign-on.', document)).toMatch(
    /Basic plan is cheap\. … Next comes Pro\. .*It has single sign-on/,
  );
});

test.each([
  [
    '基础版提供单点登录。',
    `一、基础版\n提供邮件支持。\n${FILLER}\n二、专业版\n提供单点登录功能。`,
    '# 二、专业版\n提供单点登录',
  ],
  ['Flood damage is insured.', `${FILLER}\n\nWe do not pay for:\n\nFlood damage.`, 'We do not pay for:\nFlood damage.'],
  [
    'Basic has single sign-on.',
    `- Basic\n  - Email\n- Pro\n  - Phone\n  - Single sign-on\n\n${FILLER}`,
    '# Pro\nSingle sign-on',
  ],
  ['Sale goods are returnable.', `${FILLER}\nCan I return sale goods?\nNo.\n`, 'sale goods? No.'],
  ['Parcels go to Chile.', `## Do you ship to Chile?\nYes.\n\n${FILLER}`, 'Chile?\nYes.'],
  ['Returns take 30 days.', `${FILLER}\nIs it so for members?\nOnly within 30 days.`, 'members? Only within'],
  ['Breakfast is not included.', `Not included:\n- Parking.\n\nBreakfast is daily.${FILLER}`, 'Parking.\n\nBreakfast'],
])('for "%s", a statement keeps what gives it its meaning', (claim, document, shown) => {
  expect(shownFor(claim, document)).toContain(shown);
});

test('a claim about all rows gets the exception also when the table has a heading', () => {
  const rows = orders(30).orders.map(({ id, status }) => `| ${id} | ${status} |`);
  const { texts, doubt } = questionOn(
    'All orders have been paid.',
    `## Orders\n\n| id | status |\n|---|---|\n${rows.join('\n')}`,
  ).brief();
  expect(texts.Document).toContain('Overdue');
  expect(doubt).toBeGreaterThan(2);
});

test('records of another kind are not compared, though they have an id too', () => {
  const customers = Array.from({ length: 60 }, (_, i) => ({ id: `C-${i}`, city: 'Leeds', tier: 'Gold' }));
  const shown = shownFor('All orders have been paid.', { ...orders(8), customers });
  expect(shown.match(/A-\d/g)).toHaveLength(8);
  expect(shown).not.toContain('Leeds');
});

test('the passages stay short however many sources are cited', () => {
  const titled = orders(500).orders.map((order, i) => ({ title: `An export of the order book, part ${i}`, ...order }));
  const shown = shownFor('All orders have been paid.', ...titled);
  expect(shown.length).toBeLessThan(1600);
  expect(shown.match(/Rows that are not shown/g)).toHaveLength(1);
});

test('whatever the layout, the passages are short and hold only words of the source', () => {
  const line = fc.constantFrom(
    ...[
      '',
      '# Plans',
      '## 2. Pro',
      '**Basic**',
      'Extras:',
      '---',
      '```',
      '一、基础版',
      'Is it free?',
      'No.',
      'It is new.',
    ],
    ...[
      '- Email',
      '  - Phone',
      '1. Upload limits',
      '| plan | price |',
      '|---|---|',
      '| Pro | 30 |',
      FILLER.slice(0, 300),
    ],
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 120, size: 'max' }), fc.constantFrom('\n', '\r\n'), (lines, newline) => {
      const document = [...lines, 'Pro has phone support.'].join(newline);
      const shown = shownFor('Only the Pro plan offers help by phone.', document);
      expect(shown).toContain('Pro has phone support.');
      expect(shown.length).toBeLessThan(2000);
      const words = shown.replace(/\(Rows that.*/, '').match(/\p{L}+/gu);
      expect(words.filter((word) => !document.includes(word))).toEqual([]);
    }),
    { seed: 18, numRuns: 200 },
  );
});

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { citedShare } from '../../src/citations/coverage';
import { matchingPassage } from '../../src/citations/highlight';
import { citationsOf } from '../../src/citations/resolve';
import { sourceText } from '../../src/citations/source-text';
import { sourceGroups } from '../../src/citations/sources';
import { checkCitation, checkText, supportOf } from '../../src/citations/support';
import { assistant, call, calling, chatOf, result, user } from '../support/chat';

const sourcesOf = (...documents) => sourceGroups(chatOf({ documents, messages: [] }))[0];

function checkAll(support, rows) {
  test.each(rows)(`${support}: %j citing %j`, (span, ...documents) => {
    expect(checkText(span, sourcesOf(...documents)).support).toBe(support);
  });
}

const SALES = { date: '2023-09-29', summary: '总销售额: 10000, 总销售单位: 250' };

describe('a decade', () => {
  checkAll('unknown', [
    ['It closed in the 1990s', 'It closed in 1994.'],
    ["It closed in the 2000's", 'It closed in 2009.'],
    ['它在1990年代关闭', '它在1994年关闭。'],
  ]);
  checkAll('unmatched', [
    ['It closed in the 1980s', 'It closed in 1990.'],
    ['It closed in 1994', 'It closed in the 1990s.'],
  ]);
});

describe('figures', () => {
  checkAll('supported', [
    ['250。', SALES],
    ['10,000', SALES],
    ['１０，０００', SALES],
    ['10，000', SALES],
    ['10 000', SALES],
    ['1万', SALES],
    ['一万', SALES],
    ['二百五十', SALES],
    ['二百五', SALES],
    ['10k', SALES],
    ['125.5', '125.50'],
    ['$125.50', { amount: 125.5 }],
    ['.5', '0.50'],
    ['1.234,56', '1234.56'],
    ['1,23,456', '123456'],
    ['1.5 million', '1500000'],
    ['$1.5M', '1,500,000 USD'],
    ['1.2亿', '120000000'],
    ['3万5千', '35000'],
    ['两万零五百', '20500'],
    ['三千五百万', '35000000'],
    ['十五天', '15天'],
    ['三点五', '3.5'],
    ['1e3', '1000'],
    ['-5', { change: -5 }],
    ['−5', '-5'],
    ['-$5', '$-5'],
    ['负5', '-5'],
    ['20', '10-20'],
    ['10–20', 'from 10 to 20'],
    ['25%', '25 percent'],
    ['百分之二十五', '25%'],
    ['15°C', 'It is 15°C.'],
    ['5kg', '5 kg'],
    ['¥500', '500日元'],
    ['$5', '5 CAD'],
    ['3rd', 'rank 3'],
    ['twenty-five', '25'],
    ['3 days', 'three days'],
    ['two hundred and fifty', '250'],
    ['٢٥٠', '250'],
    ['5千克', '5 千克'],
    ['12345678901234567890', 'id 12345678901234567890'],
    ['5', 'up 5.'],
    ['2', '1, 2, 3'],
    ['2', '1,2,3'],
    ['125.50', 'T1,125.50,Paid'],
    ['5 and 7', 'only 5', 'and 7'],
    ['1. red\n2. blue', 'red, blue'],
    ['250', 'units:250'],
    ['250', '共250件'],
    ['250', 'No.250'],
  ]);
  checkAll('unmatched', [
    ['25', SALES],
    ['2500', SALES],
    ['1000', SALES],
    ['10', '10,000'],
    ['000', '10,000'],
    ['125', '125.50'],
    ['50', '125.50'],
    ['12.55', '125.5'],
    ['5', '0.5'],
    ['5', '.5'],
    ['-5', '5'],
    ['5', '-5'],
    ['5', { change: -5 }],
    ['-20', '10-20'],
    ['26%', '25%'],
    ['三百', SALES],
    ['一九九八年', SALES],
    ['1', 'first place'],
    ['五天', '十五天'],
    ['2万', SALES],
    ['1.5 billion', '1.5 million'],
    ['12345678901234567891', '12345678901234567890'],
    ['102', '10²'],
    ['five days', 'three days'],
    ['10', { date: '2021-10-05' }],
    ['about 350 in all', '100', '250'],
    ['12', { title: 'A', text: 'No figures.', origin: 'a.md#L12-L30' }],
    ['1', ['a', 'b']],
  ]);
  checkAll('unsupported', [
    ['$5', '€5'],
    ['500元', '500日元'],
    ['5 USD', '5 CAD'],
    ['$5', { amount: 5, currency: 'EUR' }],
    ['10 days', '10 weeks and 3 days'],
    ['5公斤', '5斤，不是公斤'],
  ]);
  checkAll('unknown', [
    ['25%', { rate: 0.25 }],
    ['25%', { percent: 25 }],
    ['25', '25%'],
    ['1.5', '1.5 million'],
    ['125,50', '125.5'],
    ['1.250', '1250'],
    ['12 500', '12500'],
    ['007', '7'],
    ['10 million', '10-20 million'],
    ['twenty', 'twenty-five'],
    ['one way to pay', 'You may pay by card.'],
    ['一直十分重要', '很重要'],
    ['10mbps', '10 Mbps'],
    ['七七八八', '差不多'],
    ['一五一十', '如实'],
    ['1st', 'first place'],
    ['Q3', 'the third quarter'],
    ['1. Pay', 'Pay'],
  ]);
});

describe('dates and times', () => {
  checkAll('supported', [
    ...[
      '2023年9月29日',
      '二〇二三年九月二十九日',
      '2023년 9월 29일',
      'September 29, 2023',
      'Sept. 29th, 2023',
      '29 September 2023',
      'the 29th of September',
      '29-Sep-2023',
      '29/09/2023',
      '9/29/2023',
      '29.09.2023',
      '2023/9/29',
      '9月29日',
      'September 2023',
      '2023年9月',
      '2023年',
      '2023',
    ].map((span) => [span, SALES]),
    ['2023-09-29', '2023年9月29日'],
    ['2023-09-29', '2023-09-29T14:30:00Z'],
    ['2:30 PM', '2023-09-29T14:30:05.120Z'],
    ['3pm', '15:00'],
    ['01/02/2024', 'on 01/02/2024'],
    ['October 5th, 2021', { date: '2021-10-05' }],
    ['2023-10-01', '2023-09-29/2023-10-01'],
  ]);
  checkAll('unmatched', [
    ['2023年9月28日', SALES],
    ['2024-09-29', SALES],
    ['October 29', SALES],
    ['2023-10-09', '2023-09-10'],
    ['August 2023', SALES],
    ['2023-09-28', '2023-09-29 and 2023-08-28'],
    ['14:31', '14:30'],
    ['3am', '15:00'],
  ]);
  checkAll('unknown', [
    ['01/02/2024', '2024-01-02'],
    ['2024-02-01', '01/02/2024'],
    ['the 29th', SALES],
    ['29 septembre 2023', SALES],
    ['September 29, 2023', 'September 29'],
    ['下午3点', '15:00'],
    ['20230929', SALES],
    ['2023-09-29', 'report-2023-09-29.pdf'],
  ]);
});

describe('ids', () => {
  checkAll('supported', [
    ['T1001', { id: 'T1001' }],
    ['t1001', '订单T1001已付'],
    ['Ｔ１００１', 'T1001'],
    ['T-1001', 'T1001'],
    ['INV-2023-001', 'INV-2023-001.'],
    ['v1.2.3', 'v1.2.3'],
    ['v1.2.3', 'version 1.2.3'],
    ['CO2', 'CO₂ levels'],
    ['555-123-4567', 'Call 555-123-4567'],
    ['007', '007'],
    ['30-day', 'a 30-day trial'],
    ['100', 'USD100'],
    ['3f2a9c10-77aa-4e21', 'id 3f2a9c10-77aa-4e21'],
    ['T1001', { T1001: 'Paid' }],
    ['1920x1080', 'a screen of 1920×1080'],
    ['1920 × 1080', '1920X1080'],
    ['40x60x2.5', '40 × 60 × 2.5'],
  ]);
  checkAll('unmatched', [
    ['T1002', 'T1001'],
    ['T100', 'T1001'],
    ['1280x1080', '1920×1080'],
    ['0x10', '0 or 10'],
    ['X1001', 'T1001'],
    ['T1001', '1001'],
    ['1001', 'T1001'],
    ['12A', 'seat 12B, a window'],
    ['INV-2023-002', 'INV-2023-001 and INV-2022-002'],
    ['1.2.4', '1.2.3 or 4'],
    ['555-123-4568', '555-123-4567 555-999-4568'],
  ]);
  checkAll('unknown', [
    ['top-10', 'the top 10'],
    ['5551234567', '555-123-4567'],
    ['555-123-4567', '5551234567'],
    ['2.1', 'v2.1'],
    ['1001', 'ORD-1001'],
    ['T1001', 'invoice_T1001.pdf'],
  ]);
});

describe('the order of figures that are tied together', () => {
  checkAll('supported', [
    ['555-1234', 'Call 555-1234.'],
    ['(555) 123-4567', 'Call (555) 123-4567'],
    ['3-1', { home: 3, away: 1 }],
    ['3:1', 'They won 3-1.'],
    ['5-10 kg', 'between 5 kg and 10 kg'],
    ['2023-2024', '2023-01-05 to 2024-06-30'],
    ['T1001 - 125.50', { id: 'T1001', customer: 'C7', amount: 125.5 }],
  ]);
  checkAll('unmatched', [
    ['555-1234', '1234-555'],
    ['555 1234', '1234-555'],
    ['555-1234', '555-9999 or 777-1234'],
    ['555-1234', '777-555 or 1234-999'],
    ['555-1234', '555-9999', '777-1234'],
    ['(555) 123-4567', '(123) 555-4567'],
    ['0123-456', '456-0123'],
    ['3-1', '1–3'],
    ['3:1', '1:3'],
  ]);
  checkAll('unknown', [
    ['10-20', { max: 20, min: 10 }],
    ['2023: 500', '500 in 2023'],
    ['from 20 to 10', 'from 10 to 20'],
    ['3比1', '1比3'],
    ['555 1234', '1234 555'],
    ['1/2', '2/1'],
    ['12/25', '25/12'],
    ['24/7', '7×24'],
    ['$10-$20', '$20-$10'],
    ['5kg-10kg', '10kg-5kg'],
    ['9:00-17:00', '17:00-9:00'],
    ['15~25℃', '25℃/15℃'],
    ['15-25', '25/15'],
    ['10-20', '10-15 or 15-20'],
    ['2020-2023', '2020-2021, 2021-2023'],
    ['1000-5000元', '1000-2000元，2000-5000元'],
    ['9:00-18:00', '9:00-12:00, 13:00-18:00'],
    ['128-512GB', '128/256/512GB'],
    ['iPhone 15 128GB', 'iPhone 15, 128/256 GB'],
    ['Level 3 (5-10 years)', { years: '5-10', level: 3 }],
    ['(2023) 100-200 cases', '100-200 cases in 2023'],
    ['1-3年：5天', '5天（1-3年）'],
  ]);
});

describe('ranges and short dates', () => {
  checkAll('supported', [
    ['5kg-10kg', '5 kg to 10 kg'],
    ['15°C-25°C', '15°C to 25°C'],
    ['20元', '10元-20元'],
    ['1万-2万', '10000-20000'],
    ['8000元-1万元', '8000元至10000元'],
    ['3天-5天', '3天至5天'],
    ['-5℃', '3天后-5℃'],
  ]);
  checkAll('unknown', [
    ['29/9', '2023-09-29'],
    ['29/09', '2023-09-29'],
    ['09-29', '2023-09-29'],
    ['09/2023', '2023-09'],
    ['3-5 May', '2024-05-03 to 2024-05-05'],
    ['9月29-30日', '2023-09-29 至 2023-09-30'],
    ['2023年1-3月', '2023-01 至 2023-03'],
    ['2023-24', '2023-2024'],
    ['2023-2024', '2023/24'],
    ['555-123-4567', '(555) 123-4567'],
  ]);
  checkAll('unmatched', [
    ['5kg-10kg', '5kg-12kg'],
    ['2 F-16', '2 F-35 and 16 more'],
    ['5℃', '1月份-5℃'],
    ['28/9', '2023-09-29'],
    ['08/2023', '2023-09'],
    ['555-123-4567', '(123) 555-4567'],
  ]);
});

describe('Chinese sayings with numerals', () => {
  const sayings = `十万火急 三十而立 十万八千里 五十步笑百步 三百六十行 十八般武艺 七十二变 十二万分感谢 三十六计 三天两头
    十年寒窗 三年五载 一千零一夜 二十四孝 三千烦恼丝 此地无银三百两 九九八十一难 四十不惑`;
  checkAll(
    'unknown',
    sayings.split(/\s+/).map((saying) => [saying, '情况很急']),
  );
  checkAll('supported', [
    ['十万火急', '情况十万火急'],
    ['三百学生', '300学生'],
  ]);
  checkAll(
    'unmatched',
    ['十万元', '十万名员工', '两万辆', '三百多人', '一万左右', '三十天', '十万。', '百分之三十用户'].map((span) => [
      span,
      '共5',
    ]),
  );
});

describe('words', () => {
  checkAll('supported', [
    ['Paid', { status: 'paid' }],
    ['The status is **Paid**.', { status: 'Paid' }],
    ['ＰＡＩＤ', 'paid'],
    ['https://a.org/x-1.', { url: 'https://a.org/x-1' }],
    ['not paid', 'It is not yet paid'],
    ['café', 'cafe\u0301'],
    ['ﬁne', 'fine'],
    ['Straße', 'STRASSE'],
    ['ガス', 'ｶﾞｽ'],
    ["don't ship", 'We don’t ship'],
    ['서울', '서울은 크다'],
    ['摧毁月球', '人类一直梦想着摧毁月球。'],
    ['找到爱。', '人类的梦想一直是找到爱。这个'],
    ['总销售额为10000', SALES],
    ['未支付', { 状态: '未支付' }],
    ['Ruby Facts', { title: 'Ruby Facts', text: 'x' }],
    ['Ruby', "Ruby's author"],
    ['中文', '{"a": "\\u4e2d\\u6587"}'],
    ['😀 fine', 'fine'],
  ]);
  checkAll('unsupported', [
    ['Paid', 'Unpaid'],
    ['Unpaid', 'Paid'],
    ['Paid', 'not paid'],
    ['Paid', 'It has not been paid'],
    ['Paid', 'NOT_PAID'],
    ['paid', { paid: false }],
    ['not paid', 'paid, but not sent'],
    ['refundable', 'non-refundable'],
    ['已支付', '未支付'],
    ['未支付', '已支付，未发货'],
    ['支持', '不支持'],
    ['合格', '不合格'],
  ]);
  checkAll('unknown', [
    ['can', "can't"],
    ['C', 'C++'],
    ['ann@bo.org', 'bo@ann.org'],
    ['https://a.org/x/y', 'https://a.org/y/x'],
    ['Plan A', 'Plan B'],
    ['支付', '未支付'],
    ['华人', '中华人民共和国'],
    ['was settled in full', { status: 'Paid' }],
    ['', 'x'],
    ['…', 'x'],
    ['constructor', 'x'],
  ]);
});

test('a quotation of whole words is never unmatched, and a whole text supports itself', () => {
  const word = fc.oneof(
    fc.constantFrom(
      ...'May 5 not -3 10,000 2023-09-29 T1 25% $ million one kg 14:30 pm 三 百 万 2023 年 9月 1.5 — 😀 1/2 v1.2 .5'.split(
        ' ',
      ),
    ),
    fc.string({ unit: fc.constantFrom(...'019.,-:/akm%年十一 ') }),
    fc.string({ unit: fc.constantFrom(...'é제품дＡ５ß#+月'), maxLength: 4 }),
  );
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 8 }), fc.nat(7), fc.nat(8), (words, from, to) => {
      const text = `x ${words.join(' ')}`;
      expect(checkText(text, sourcesOf(text)).support).toBe('supported');
      expect(checkText(words.slice(from, to).join(' '), sourcesOf(text)).support).not.toBe('unmatched');
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test('names what is missing, as it is written', () => {
  const chat = chatOf({
    documents: [SALES],
    messages: [assistant('<co>😀 ﬁne: ２５ of 250</co: 0:[0]> <co>x</co: 0:[4]>')],
  });
  const [wrong, dangling] = citationsOf(chat);
  expect(checkCitation(wrong).missing).toEqual([{ start: 8, end: 10, text: '２５' }]);
  expect(supportOf(dangling)).toBe('dangling');
});

test('a result that came later supports nothing', () => {
  const answer = assistant('<co>5</co: 1:[0]> <co>5</co: 0:[0],1:[0]>');
  const chat = chatOf({ documents: ['4'], messages: [answer, user('?'), calling(call('c', 'f')), result('c', '5')] });
  expect(citationsOf(chat).map(supportOf)).toEqual(['dangling', 'unmatched']);
});

test.each([
  ['10,000', SALES, ['10000']],
  ['2023年9月29日', SALES, ['2023-09-29']],
  ['within 30 days', 'Ship within 2 days. 😀 ﬁnal returns within 30 days, or 30 weeks.', ['within 30 days']],
  ['摧毁月球', { heading: '月球', body: '人类一直梦想着摧毁月球。' }, ['摧毁月球']],
  ['15°C with winds of 10 km/h', 'Now 15°C, Wind: 10 km/h', ['15°C, Wind: 10 km/h']],
  ['it goes to them', 'We ship to you.', []],
])('highlights %j in its source', (span, document, marked) => {
  const [source] = sourcesOf(document);
  expect(matchingPassage(span, source).map(({ start, end }) => sourceText(source).text.slice(start, end))).toEqual(
    marked,
  );
});

test('tells how much of an answer is cited', () => {
  const answer = assistant('<co>ab <co>cd</co: 0:[0]></co: 1:[1]>, ef <co>gh</co: 9:[0]>.');
  const chat = chatOf({
    documents: ['a', 'b'],
    messages: [user('?'), calling(call('c', 'f')), result('c', [1, 2]), answer],
  });
  expect(citedShare(chat, chat.messages[3])).toBe(0.5);
});

// A claim is compared with one sentence, row or record at a time, and in its own sentence. «…» marks the cited span.
import { describe, expect, test } from 'vitest';
import { citationsOf } from '../../src/citations/resolve';
import { supportOf } from '../../src/citations/support';
import { assistant, chatOf } from '../support/chat';

function checkAll(support, rows) {
  test.each(rows)(`${support}: %j citing %j`, (answer, ...documents) => {
    const marked = answer.includes('«') ? answer : `«${answer}»`;
    const content = marked.replace('«', '<co>').replace('»', `</co: 0:[${documents.map((_, i) => i)}]>`);
    expect(citationsOf(chatOf({ documents, messages: [assistant(content)] })).map(supportOf)).toEqual([support]);
  });
}

const TERMS = 'Refunds take 5 days. Shipping takes 30 days.';

describe('prose', () => {
  checkAll('supported', [
    ['Refunds take 5 days', TERMS],
    [TERMS, TERMS],
    ['Parcels are slow. They take 30 days.', 'Gifts are free. Parcels are slow. They take 30 days.'],
    ['Shipping takes 30 days. Refunds take 5 days.', TERMS],
    ['Your refund arrives in «5 days».', TERMS],
    ['Refunds take «five days», and shipping takes longer.', TERMS],
    ['Refunds take 5 days', 'Please note that refunds\ntake 5 days in most cases.'],
    ['Refunds take 5 days', 'Our refunds take 5 days, and we do not charge.'],
    ['You have «30 days» to send it back.', 'Returns are accepted for 30 days. We send parcels in 2 days.'],
    ['Send it within «30 days».', 'Returns are not accepted after 30 days.'],
    ['If it is unused, «you may return it».', 'You may return it if it is unused.'],
    ['We do not ship to «Norway».', 'We never ship to Norway.'],
    ['Gifts are not refunded', "Gifts aren't refunded."],
    ['Dr. Lee owes Bob', 'It is late. Dr. Lee owes Bob.'],
    ['The first ferry leaves at «06:40».', 'The first ferry leaves at 06:40. The last ferry leaves at 22:15.'],
    ['退款需要5天。', '退款需要5天。发货需要30天。'],
    ['退款要«5天»。', '退款需要5天。发货需要30天。'],
    ['Rückerstattungen dauern 5 Tage', 'Rückerstattungen dauern 5 Tage. Der Versand dauert 30 Tage.'],
  ]);
  checkAll('unsupported', [
    ['Refunds take 30 days', TERMS],
    ['Refunds take «30 days».', TERMS],
    ['Refunds take 30 days', 'Refunds take 5 days and shipping takes 30 days.'],
    ['Refunds take 30 days', 'Refunds take 5 days.', 'Shipping takes 30 days.'],
    ['Refunds take 5 days. Shipping takes 5 days.', TERMS],
    ['Refunds do not take 5 days', TERMS],
    ['The shop ships to Norway', 'The shop does not ship to Norway.'],
    ['Gifts are refunded', 'Gifts are not\nrefunded.'],
    ['It is not «paid».', 'It is paid.'],
    ['$5 for 10 days', '€5 for 10 weeks'],
    ['It costs $5', 'The price is €5.'],
    ['Wait 3 days', '1. Apply\n2. Wait 10 days\n3. Go'],
    ['退款需要30天', '退款需要5天。发货需要30天。'],
    ['该商品支持退货', '该商品不支持退货。'],
    ['订单已支付', '订单未支付'],
  ]);
  checkAll('unknown', [
    ['Alice owes Bob', 'Bob owes Alice'],
    ['Alice owes Bob', 'Alice owes Carol and Dan owes Bob.'],
    ['Alice paid Bob', 'Alice was paid by Bob.'],
    ['Alice owes Bob', 'The brother of Alice owes Bob.'],
    ['Alice owes Bob', "Alice owes Bob's sister."],
    ['Alice owes Bob', 'Alice owes. Bob pays.'],
    ['Alice owes Bob', 'Nobody says Alice owes Bob.'],
    ['Alice owes Bob', 'Carol denied that Alice owes Bob.'],
    ['张三欠李四', '李四欠张三'],
    ['Refunds take 5 days', 'It is not true that refunds take 5 days.'],
    ['Refunds take 5 days', 'Do refunds take 5 days? No.'],
    ['Refunds take 5 days', 'Express refunds take 5 days.'],
    ['Shipping is free', 'Shipping is free if you spend $50.'],
    ['Shipping is free', 'Shipping is free only for members.'],
    ['You get «free shipping».', 'Free shipping is not available.'],
    ['We do not ship to «Norway».', 'We ship to Norway.'],
    ['A refund needs «30 days».', TERMS],
    ['Paid', 'The order is partially paid.'],
    ['Paid', { error: 'Could not check whether it is paid.' }],
    ['Gifts are free. They take 30 days.', 'Gifts are free. Parcels are slow. They take 30 days.'],
    ['It won in 2015', 'It won in 2016 and 2015.'],
    ['Der Artikel ist lieferbar', 'Der Artikel ist lieferbar nicht vor Mai.'],
    ['disponible', "Le produit n'est pas disponible."],
    ['lieferbar', 'Der Artikel ist nicht lieferbar.'],
    ['返品でき', '返品できません。'],
  ]);
});

const PRODUCTS = [
  { name: 'White Webcam', price: 249 },
  { name: 'Desk Lamp', price: 899 },
];

describe.each([
  ['a chunk of a CSV file', 'name: White Webcam; price: 249\nname: Desk Lamp; price: 899'],
  ['CSV', 'name,price\r\nWhite Webcam,249\r\nDesk Lamp,899'],
  ['a Markdown table', '| name | price |\n|---|---|\n| White Webcam | 249 |\n| Desk Lamp | 899 |'],
  ['lines of keys', 'name: White Webcam\nprice: 249\n\nname: Desk Lamp\nprice: 899'],
  ['JSON', { products: PRODUCTS }],
  ['JSON in a string', JSON.stringify({ products: PRODUCTS })],
  ['an object by name', { 'White Webcam': { price: 249 }, 'Desk Lamp': { price: 899 } }],
])('rows, as %s', (_, rows) => {
  const citing = (answers) => answers.map((answer) => [answer, rows]);
  checkAll(
    'supported',
    citing(['White Webcam: price 249', '899', 'The lamp costs «899».', 'The lamp costs «899», the webcam less.']),
  );
  checkAll(
    'unsupported',
    citing(['White Webcam: price 899', 'The webcam costs «899».', 'The White Webcam costs 899', 'White Webcam\n899']),
  );
  checkAll(
    'unknown',
    citing([
      'The White Webcam costs 249',
      'The webcam costs less than «899».',
      'The webcam is «899» and the lamp 249.',
    ]),
  );
});

describe('records', () => {
  const ORDERS = {
    orders: Array.from({ length: 300 }, (_, i) => ({ id: `T${1000 + i}`, status: i === 200 ? 'Unpaid' : 'Paid' })),
  };
  checkAll('supported', [
    ['T1299 is «Paid».', ORDERS],
    ['T1200 is «not paid».', ORDERS],
    ['not in stock', { inStock: false }],
    ['10 days', { days: 10 }],
    ['The status of T1 is Paid', { id: 'T1', status: 'Paid' }],
    ['€5', { amount: 5, currency: 'EUR' }],
    ['250 units', { units: 250, price: 3 }],
    ['We sold 312 units and took «18,400» euros.', { takings_eur: 18400, units_sold: 312 }],
    ['from Oslo to Bergen', { to: 'Bergen', from: 'Oslo' }],
    ['red, blue and green', { colours: ['green', 'red', 'blue'] }],
    ['Can it be refunded? «No».', { refundable: 'No' }],
    ['总销售单位为«250。»', { date: '2023-09-29', summary: '总销售额: 10000, 总销售单位: 250' }],
    ['410', 'region,units,revenue\nSouth,95,410'],
    ['"Paid"', { status: 'Paid', error: null, refunded: false }],
  ]);
  checkAll('unsupported', [
    ['T1200 is «Paid».', ORDERS],
    ['Order T1001 has been «paid».', { id: 'T1002', status: 'Paid' }],
    ['Refunds take 30 days', { results: [{ text: 'Refunds take 5 days.' }, { text: 'Shipping takes 30 days.' }] }],
    ['webcam 899', { webcam: 249, lamp: 899 }],
    ['The price is «5».', { price: 249, stock: 5 }],
    ['max price 5', { min_price: 5, max_price: 10 }],
    ['in stock', { inStock: false }],
    ['10 days', { weeks: 10 }],
    ['总销售额为«250»', { summary: '总销售额: 10000, 总销售单位: 250' }],
  ]);
  checkAll('unknown', [
    ['from Bergen to Oslo', { to: 'Bergen', from: 'Oslo' }],
    ['The webcam costs «899».', { webcam: 249, lamp: 899 }],
    ['refunded', { refunded: null }],
    ['Refunds take 30 days', { notes: ['Refunds take time', '30 days'] }],
  ]);
});

describe('a span that is in the source, in a sentence that says something else of it', () => {
  const flight = { departure: '06:40', arrival: '09:15', from: 'Oslo', to: 'Rome' };
  const plans = '| Plan | SSO |\n|---|---|\n| Basic | ✗ |\n| Pro | ✓ |';
  const prices = 'The webcam costs 249 and the lamp costs 899.';
  checkAll('unknown', [
    ['It arrives at «06:40».', flight],
    ['It flies from «Rome».', flight],
    ['The payer is «Alice».', { payer: 'Bob', payee: 'Alice' }],
    ['It costs $«250».', { price: 250, currency: 'EUR' }],
    ['You will wait «10» days.', 'Delivery takes 10 weeks.'],
    ['You have -«40».', 'Balance: 40'],
    ['It is un«paid».', { status: 'Paid' }],
    ['It costs «$10» per year.', 'It costs $10 per month.'],
    ['Sales rose by «5%».', 'Sales fell by 5%.'],
    ['销量增长了«5%»。', '销量下降了5%。'],
    ['Refunds take at least «30 days».', 'Refunds take up to 30 days.'],
    ['All «plans include support».', 'Some plans include support.'],
    ['Refunds take «30 days».', 'Refunds do not take 30 days.'],
    ['Alice owes Bob «$5».', 'Bob owes Alice $5.'],
    ['李四欠张三«500元»。', '张三欠李四500元。'],
    ['The webcam is «899».', prices],
    ['It is false that «refunds take 5 days».', TERMS],
    ['«Refunds» take 90 days.', TERMS],
    ['«Pets» are allowed.', 'Pets are prohibited.'],
    ['可以«携带宠物»。', '禁止携带宠物。'],
    ['«Parking» is included.', { included: ['Wifi'], excluded: ['Parking'] }],
    ['We have «free returns».', 'We stopped offering free returns.'],
    ['Bleach the shirt', 'Do not wash, iron or bleach the shirt.'],
    ['You can «get a refund».', 'Can I get a refund? No.'],
    ['The price is «$50».', 'The price was ~~$50~~ $40.'],
    ['Basic has «SSO».', plans],
    ['Basic includes «SSO».', 'Basic does not have SSO. Pro has SSO.'],
    ['Shipping takes «5 days».', 'Refunds take 5 days.'],
    ['今天最高«12度»。', '今天最高气温25度，最低气温12度。'],
    ['The maximum is «12».', { temp_max: 25, temp_min: 12 }],
    ['The price is «50».', { price: 40, old_price: 50 }],
    ['You get a «refund».', { status: 'refund_denied' }],
    ['In 2023 revenue was «$5M».', 'Revenue was $5M in 2022 and $7M in 2023.'],
    ['It is on Tuesday at «10:00».', 'The meeting is on Monday at 10:00.'],
    ['Orders under «$50» ship free.', 'Orders over $50 ship free.'],
    ['It was approved on «May 3».', 'The order was rejected on May 3.'],
    ['Pets are allowed', 'Pets are allowed in the garden only.'],
    ['It is «5 km».', 'It is 5 km/h.'],
  ]);
  checkAll('supported', [
    ['It leaves at 06:40 and lands at «09:15».', flight],
    ['It flies from Oslo to «Rome».', flight],
    ['It costs €«250».', { price: 250, currency: 'EUR' }],
    ['You will wait «10» days.', { wait: 10 }],
    ['It is $10 a month or «$100» a year.', { monthly: 10, yearly: 100 }],
    ['Sales dropped «5%».', 'Sales fell by 5%.'],
    ['Alice is owed «$5» by Bob.', 'Bob owes Alice $5.'],
    ['The lamp is «899».', prices],
    ['Pro has «SSO».', plans],
    ['航班起飞时间是«06:40»到达时间是09:15。', flight],
    ['We are open from 09:00 to «17:00».', { open: '09:00', close: '17:00' }],
    ['The price was «50».', { price: 40, old_price: 50 }],
    ['In 2022 revenue was «$5M».', 'Revenue was $5M in 2022 and $7M in 2023.'],
    ['«Pets» are not allowed.', 'Pets are prohibited.'],
    ['The price is «$40».', 'The price was ~~$50~~ $40.'],
    ['It is «21°C».', { temperature_c: 21 }],
    ['It is «21°C».', { temperature: 21, unit: 'celsius' }],
  ]);
});

// Synthetic and model-labelled. The public sets hold long claims about web pages, while an assistant mostly makes short ones
// about a record or a policy. Each right claim is followed by a wrong one that differs from it in one respect.
interface Subject {
  source: string | object;
  pairs: [right: string, wrong: string][];
}

export const EVERYDAY: Subject[] = [
  {
    source: { order: 'A-17', status: 'shipped', carrier: 'DHL', paid: false, from: 'Leeds', to: 'Oslo' },
    pairs: [
      ['Your order is on its way with DHL.', 'Your order is on its way with FedEx.'],
      ['Order A-17 has been sent.', 'Order A-17 has been delivered.'],
      ['The order has not been paid for yet.', 'The order has been paid for already.'],
      ['The parcel travels from Leeds to Oslo.', 'The parcel travels from Oslo to Leeds.'],
    ],
  },
  {
    source:
      'Items can be returned within 30 days if they are unused. The customer pays for return postage. Sale items are final.',
    pairs: [
      ['You have 30 days to return an unused item.', 'You have 30 days to return a used item.'],
      ['You pay the postage for a return.', 'We pay the postage for a return.'],
      ['Items bought in a sale cannot be sent back.', 'Items bought in a sale can be sent back.'],
      ['Unused items may be returned within 30 days.', 'Unused items may be returned within 30 days for store credit.'],
    ],
  },
  {
    source: { city: 'Lyon', temperature_c: 4, condition: 'light rain', wind_kmh: 35, warning: null },
    pairs: [
      ['It is raining lightly in Lyon.', 'It is raining heavily in Lyon.'],
      ['Lyon is wet, at 4°C.', 'Lyon is dry, at 4°C.'],
      ['The wind in Lyon blows at 35 km/h.', 'The wind in Lyon blows at 35 km/h from the west.'],
    ],
  },
  {
    source: 'plan,monthly price,seats\nBasic,12,3\nStarter,5,1\nTeam,30,10',
    pairs: [
      ['Starter is the cheapest plan.', 'Basic is the cheapest plan.'],
      ['The Team plan has the most seats.', 'The Basic plan has the most seats.'],
      ['Basic costs more than Starter.', 'Basic costs more than Team.'],
    ],
  },
  {
    source: {
      invoices: [
        { id: 'F1', amount: 120, status: 'paid' },
        { id: 'F2', amount: 45, status: 'overdue' },
      ],
    },
    pairs: [
      ['The invoices come to 165 in total.', 'The invoices come to 175 in total.'],
      ['The payment for F2 is late.', 'The payment for F1 is late.'],
      ['Not all of the invoices are settled.', 'All of the invoices are settled.'],
    ],
  },
  {
    source:
      'The room costs $80 a night. Breakfast is $15 extra. Guests must check out by 11:00. Dogs are welcome, but cats are not.',
    pairs: [
      ['A night with breakfast comes to $95.', 'A night with breakfast comes to $90.'],
      ['Breakfast is charged separately.', 'Breakfast comes with the room.'],
      ['You can bring a dog.', 'You can bring a cat.'],
      ['You have to leave the room by 11:00.', 'You can enter the room by 11:00.'],
    ],
  },
  {
    source:
      'Revenue rose to $4.2 million in the third quarter, while costs fell. The board may consider a dividend next year. Northwind bought Contoso in May.',
    pairs: [
      ['Third-quarter revenue grew to $4.2 million.', 'Third-quarter profit grew to $4.2 million.'],
      ['A dividend is possible next year.', 'A dividend will be paid next year.'],
      ['Contoso was acquired by Northwind.', 'Northwind was acquired by Contoso.'],
      ['Costs went down in the third quarter.', 'Costs went down in the third quarter because of layoffs.'],
    ],
  },
  {
    source:
      'Take one tablet twice a day after meals. Do not drink alcohol during treatment. Some patients report mild headaches.',
    pairs: [
      ['Take a tablet after eating, two times a day.', 'Take a tablet before eating, two times a day.'],
      ['Avoid alcohol while you are treated.', 'Avoid alcohol and coffee while you are treated.'],
      ['A few patients get mild headaches.', 'Most patients get mild headaches.'],
    ],
  },
  {
    source:
      'The API allows 100 requests per minute for each key. Keys expire after 90 days. Only admins can create keys. The SDK supports Python and Go.',
    pairs: [
      ['Each key is limited to 100 requests a minute.', 'Each user is limited to 100 requests a minute.'],
      ['You must be an admin to make a key.', 'Any member can make a key.'],
      ['There is SDK support for Go and Python.', 'There is SDK support for Go, Rust and Python.'],
      ['A key stops working after 90 days.', 'A key is renewed automatically after 90 days.'],
    ],
  },
  {
    source: { flight: 'LH410', status: 'delayed', scheduled: '06:40', estimated: '08:15', gate: 'B12' },
    pairs: [
      ['LH410 is running late.', 'LH410 is running on time.'],
      ['The flight is now expected at 08:15.', 'The flight is now expected at 06:40.'],
      ['The delayed flight uses gate B12.', 'The flight to Boston uses gate B12.'],
    ],
  },
  {
    source:
      'The museum is open from Tuesday to Sunday. Children enter free of charge. Photography is forbidden in the galleries.',
    pairs: [
      ['儿童可以免费入场。', '成人可以免费入场。'],
      ['In den Galerien darf man nicht fotografieren.', 'In den Galerien darf man fotografieren.'],
      ['Le musée est ouvert le dimanche.', 'Le musée est ouvert le lundi.'],
    ],
  },
  {
    source: '会员购物满200元免运费。生鲜商品不支持退货。客服在工作日提供服务。',
    pairs: [
      ['会员消费达到200元就不用付运费。', '任何顾客消费达到200元都不用付运费。'],
      ['生鲜买了以后不能退。', '生鲜买了以后可以退。'],
      ['工作日可以联系客服。', '周末可以联系客服。'],
    ],
  },
];

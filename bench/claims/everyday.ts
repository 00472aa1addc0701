// Synthetic and model-labelled. The public sets hold long claims about web pages, while an assistant mostly makes short ones
// about a record or a policy. Each right claim is followed by a wrong one that differs from it in one respect.
// All of a claim is cited, unless «» mark a short span.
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
  {
    source:
      'Goods can be returned within 45 days of delivery. Refunds go to the original card. The warranty lasts 2 years for laptops. Exchanges are handled in our shops.',
    pairs: [
      ['You can return goods up to 45 days after delivery.', 'You can return goods up to 45 days after purchase.'],
      ['You have «45 days» from delivery to send goods back.', 'You have «45 days» from purchase to send goods back.'],
      [
        'Returns are open for «45 days» after your parcel arrives.',
        'Goods can be returned within «45 days» of ordering.',
      ],
      ['Laptops are covered for «2 years».', 'The warranty lasts «2 years» for phones.'],
      ['Refunds are paid to the original card.', 'Refunds go to a gift card.'],
      ['Exchanges are done in our stores.', 'Exchanges are handled in our app.'],
    ],
  },
  {
    source:
      'Not included:\n- Parking\n- Airport transfer\n\nBreakfast is served daily at no charge. The pool is heated in winter.',
    pairs: [
      ['Breakfast is free.', 'Breakfast is not included.'],
      ['The price does not cover parking.', 'The price covers parking.'],
      ['The «airport transfer» is not part of the price.', 'The «airport transfer» is part of the price.'],
      ['The pool is warmed in winter.', 'The pool is heated in summer.'],
    ],
  },
  {
    source:
      'Stripe processes our card payments. We ship to the UK and to Norway. Data is stored in the EU. Support answers email within 4 hours on weekdays.',
    pairs: [
      ['Stripe handles payments by card.', 'Adyen handles payments by card.'],
      ['Deliveries go to the UK.', 'Deliveries go to the US.'],
      ['Your data is kept in the EU.', 'Your data is kept in the UK.'],
      ['On weekdays an email gets a reply within «4 hours».', 'Support answers chat within «4 hours» on weekdays.'],
      ['Support replies to email in «4 hours» on working days.', 'Support answers email within «4 hours» on weekends.'],
    ],
  },
  {
    source: {
      account: 'savings',
      balance: 2400,
      currency: 'EUR',
      interest_rate: '1.5%',
      monthly_fee: 3,
      frozen: false,
    },
    pairs: [
      ['You have «2400» euros in savings.', 'You owe «2400» euros on savings.'],
      ['Your savings earn «1.5%» interest.', 'The withdrawal fee is «1.5%».'],
      ['The account costs «3» euros a month.', 'The account costs «3» euros a week.'],
      ['The savings account is not frozen.', 'The savings account is frozen.'],
    ],
  },
  {
    source:
      'Employees get 25 days of paid leave a year. Unused leave expires in March. Managers approve requests for remote work. Contractors must submit invoices by the 5th of the month.',
    pairs: [
      ['Staff have «25 days» of paid holiday each year.', 'Contractors get «25 days» of paid leave a year.'],
      ['Leave that you do not take is lost in «March».', 'Unused leave is paid out in «March».'],
      ['Managers sign off on requests for remote work.', 'Managers approve requests for overtime work.'],
      [
        'Contractors must send invoices by the 5th of the month.',
        'Contractors must submit timesheets by the 5th of the month.',
      ],
    ],
  },
  {
    source:
      'Backups run every night and are kept for 14 days. Version 3.2 removed the XML export. The free tier allows 5 projects for each team. Logs are encrypted at rest.',
    pairs: [
      ['Backups are stored for «14 days».', 'Logs are kept for «14 days».'],
      ['Version 3.2 dropped the XML export.', 'Version 3.2 added the XML export.'],
      ['A team can have «5 projects» for free.', 'The free tier allows «5 projects» for each user.'],
      ['Logs are encrypted while stored.', 'Logs are encrypted in transit.'],
    ],
  },
  {
    source: '商品自签收之日起7天内可以退货。运费由买家承担。发票在发货后通过邮件发送。',
    pairs: [
      ['收到商品后«7天»内可以退货。', '商品自下单之日起«7天»内可以退货。'],
      ['运费需要买家支付。', '运费需要卖家支付。'],
      ['发货以后会用邮件发送发票。', '发票在发货后通过短信发送。'],
    ],
  },
];

// Synthetic and model-written. Each question comes with the number of the document that answers it.

/** For trying out wordings of the instruction. */
export const TUNING = [
  {
    documents: [
      { title: 'Delivery', text: 'Standard delivery takes 4 days and costs 6 euros. We ship from Rotterdam.' },
      { title: 'Returns', text: 'Goods can be returned within 45 days. Refunds go back to the original card.' },
      { title: 'Support', text: 'The help desk opens at 8:30 on weekdays. It is run by Marta Ilves.' },
    ],
    questions: [
      ['How long does standard delivery take?', 0],
      ['Where do you ship from?', 0],
      ['How long do I have to return goods?', 1],
      ['Where do refunds go?', 1],
      ['When does the help desk open?', 2],
      ['Who runs the help desk?', 2],
    ],
  },
];

/** For the reported figures only. Tuning on these would make them worthless. */
export const HELD_OUT = [
  {
    documents: [
      {
        title: 'The tower',
        text: 'The Greywater lighthouse was built in 1874. It is 38 metres tall and has 162 steps.',
      },
      {
        title: 'Visiting',
        text: 'A ticket costs 9 pounds. The site is closed on Mondays. Dogs must stay in the garden.',
      },
      {
        title: 'The lamp',
        text: 'The lamp first burned whale oil. It became electric in 1931, and is seen 21 miles away.',
      },
      { title: 'Getting there', text: 'Bus 47 stops at the gate. The walk from the harbour takes 25 minutes.' },
    ],
    questions: [
      ['When was the lighthouse built?', 0],
      ['How many steps are there?', 0],
      ['What does a ticket cost?', 1],
      ['On which day is it closed?', 1],
      ['Can I bring my dog?', 1],
      ['What did the lamp burn at first?', 2],
      ['From how far can the light be seen?', 2],
      ['Which bus should I take?', 3],
      ['How long is the walk from the harbour?', 3],
      ['Tell me how tall the tower is.', 0],
    ],
  },
  {
    documents: [
      'Backups run every night at 02:00 and are kept for 14 days in the Dublin region.',
      'Passwords need at least 16 characters. An account locks after 5 failed attempts.',
      'The free plan allows 3 projects. The team plan costs $18 a month and includes audit logs.',
    ],
    questions: [
      ['At what time do backups run?', 0],
      ['For how long are backups kept?', 0],
      ['Where are backups stored?', 0],
      ['How long must a password be?', 1],
      ['When does an account lock?', 1],
      ['Is a 10-character password enough?', 1],
      ['How many projects can I have for free?', 2],
      ['What is the price of the team plan?', 2],
      ['Which plan has audit logs?', 2],
      ['Explain the limits of the free plan.', 2],
    ],
  },
];

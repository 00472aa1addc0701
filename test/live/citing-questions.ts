// Synthetic and model-written. A set's sources are the chat's documents or, if it has a tool, what that tool gives for
// any call. Each question comes with the number of the one source that answers it.
import { tool } from '../support/chat';

function toolOf(name, description, parameter) {
  const definition = tool(name, { [parameter]: { type: 'string' } });
  definition.function.description = description;
  return definition;
}

/** For trying out wordings of the instruction. */
export const TUNING = [
  {
    sources: [
      { title: 'Delivery', text: 'Standard delivery takes 4 days and costs 6 euros. We ship from Rotterdam.' },
      { title: 'Returns', text: 'Goods can be returned within 45 days. Refunds go back to the original card.' },
      { title: 'Support', text: 'The help desk opens at 8:30 on weekdays. It is run by Marta Ilves.' },
    ],
    questions: [
      ['What does delivery cost?', 0],
      ['Tell me when I can call the help desk.', 2],
    ],
  },
  {
    tool: toolOf('find_product', "Looks up products in the shop's catalogue.", 'name'),
    sources: [
      { name: 'red kettle', price_eur: 31, in_stock: 0 },
      { name: 'steel kettle', price_eur: 54, in_stock: 12 },
      { name: 'blue kettle', price_eur: 27, in_stock: 3 },
    ],
    questions: [
      ['What does the blue kettle cost?', 2],
      ['Is the red kettle in stock?', 0],
      ['How many steel kettles do you have?', 1],
    ],
  },
];

/** For the reported figure only. Tuning on these would make it worthless. */
export const FRESH = [
  {
    sources: [
      { title: 'Plots', text: 'The garden has 64 plots. A full plot costs 85 pounds a year.' },
      { title: 'Water', text: 'The taps are turned off from November to March. Hoses may be used only after 18:00.' },
      { title: 'Sheds', text: 'A shed may be at most 2.2 metres high. Its roof must be painted green.' },
      {
        title: 'Committee',
        text: 'The committee meets on the first Tuesday of each month. Its chair is Ruth Adeyemi.',
      },
    ],
    questions: [
      ['How many plots does the garden have?', 0],
      ['What is the yearly rent for a full plot?', 0],
      ['In which months is there no tap water?', 1],
      ['May I use a hose at noon?', 1],
      ['How high can my shed be?', 2],
      ['What colour should the roof be?', 2],
      ['When does the committee meet?', 3],
      ['Who chairs the committee?', 3],
      ['Explain the rule on hoses.', 1],
      ['Would a shed 3 metres high be allowed?', 2],
    ],
  },
  {
    sources: [
      'The K2 camera records up to 90 minutes on one charge. A full charge takes 2 hours over USB-C.',
      'The K2 is waterproof to a depth of 12 metres. Rinse it in fresh water after use in the sea.',
      'To reset the K2, hold the mode button for 8 seconds. A reset does not erase the memory card.',
      'The warranty lasts 30 months. Repairs are handled by the workshop in Porto.',
    ],
    questions: [
      ['How long can I record on one charge?', 0],
      ['How long does charging take?', 0],
      ['Which cable do I charge it with?', 0],
      ['How deep can I dive with it?', 1],
      ['What should I do after using it in salt water?', 1],
      ['How do I reset the camera?', 2],
      ['Will a reset delete my videos?', 2],
      ['How long is the warranty?', 3],
      ['Where are repairs done?', 3],
      ['Is it safe at 20 metres under water?', 1],
    ],
  },
  {
    tool: toolOf('find_trains', "Lists today's trains, with their times, platforms and fares.", 'destination'),
    sources: [
      { to: 'Ghent', departs: '09:14', platform: 3, fare_eur: 11 },
      { to: 'Namur', departs: '10:42', platform: 8, fare_eur: 16 },
      { to: 'Ostend', departs: '11:05', platform: 5, fare_eur: 21 },
    ],
    questions: [
      ['When does the train to Ghent leave?', 0],
      ['Which platform is the Namur train on?', 1],
      ['What is the fare to Ostend?', 2],
      ['How much is a ticket to Ghent?', 0],
      ['At what time can I go to Namur today?', 1],
      ['From which platform does the train to Ostend go?', 2],
      ['Find me the platform for the train to Ghent.', 0],
      ['Is the fare to Namur under 20 euros?', 1],
      ["When is today's train to Ostend?", 2],
      ['What does it cost to travel to Namur?', 1],
    ],
  },
  {
    tool: toolOf('search_library', "Searches the library's rules and opening hours.", 'query'),
    sources: [
      { title: 'Loans', text: 'Members may borrow 14 books at a time, each for 21 days.' },
      { title: 'Fines', text: 'A late book costs 30 cents a day. A lost card is replaced for 4 euros.' },
      { title: 'Rooms', text: 'Study rooms are on the third floor, and can be booked for up to 3 hours.' },
    ],
    questions: [
      ['How many books may I borrow from the library at once?', 0],
      ['For how long can I keep a library book?', 0],
      ["What is the library's fine for a late book?", 1],
      ['I lost my library card. What does a new one cost?', 1],
      ["On which floor are the library's study rooms?", 2],
      ['For how long can I book a study room at the library?', 2],
      ['Does the library let me take out 20 books together?', 0],
      ['Look up the daily charge for overdue books.', 1],
      ['Where in the library can I find a room to study?', 2],
      ["What is the library's loan period?", 0],
    ],
  },
];

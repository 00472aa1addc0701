import { Wording } from './wording';

/** These stand alone, since "Great Britain" and "Certainly not" are no courtesies. */
const INTERJECTION = 'great|sure|certainly|absolutely|of course|ok|okay|good news|好的|当然';

/** These may go on for a few words, as in "Thanks for asking". */
const COURTESY = [
  'hi|hello|hey|dear|good (?:morning|afternoon|evening|luck)|(?:good|great) question|sure thing|goodbye|bye|cheers',
  "(?:many )?thanks?|you're welcome|welcome to|no problem|my pleasure|(?:(?:best|kind|warm) )?(?:regards|wishes)|sincerely",
  "(?:i'm |i am |we're |we are )?(?:so |very |really )?(?:sorry|glad|happy to)|(?:i|we) apologi[sz]e|i understand",
  "have an? (?:nice|good|great|lovely|wonderful)|here(?:'s| is) what",
].join('|');
const HAN_COURTESY = '[您你]好|谢谢|感谢|不客气|很?抱歉|对不起|很高兴|祝[您你]|再见';

/** One of those, up to the end of its clause. What follows it may still be a claim. */
const PLEASANTRY = new RegExp(
  `^(?:${INTERJECTION}|(?:${COURTESY})\\b(?:(?! (?:is|are|but) )[^,;:!.—]){0,40}|(?:${HAN_COURTESY})[^、,;:!。]{0,12})` +
    '(?:\\s*[,;:!.、。—][^\\p{L}\\p{N}]*|$)',
  'u',
);

/** An offer, or a remark on what the assistant is about to do. The whole sentence asserts nothing. */
const OFFER = new RegExp(
  `^(?:${[
    "(?:please |just )?(?:let (?:me|us)|feel free|(?:do not|don't) hesitate)|(?:i |we )?hope |one moment",
    "if (?:you (?:have|need) (?:any|more|other|further)|there(?:'s| is) anything)",
    "(?:i'd|i would) be (?:happy|glad)|i(?:'m| am) here to|i(?:'ll| will) (?:check|look|search)",
    '希望|如果?[您你]?还?有(?:任何|其他|其它|别的)|请随时|请稍[等候]|让我|我来',
  ].join('|')})`,
);

/** Whether a sentence only greets, thanks or offers help. One that states a figure never does. */
export function isSmallTalk(sentence: string): boolean {
  const { text, figures } = new Wording(sentence);
  if (figures.some(({ isVague }) => !isVague)) return false;
  const whole = text.replace(/^\P{L}+/u, '');
  let rest = whole;
  while (PLEASANTRY.test(rest)) rest = rest.replace(PLEASANTRY, '');
  // One word after a greeting is a name, as in "Hello, Alice!".
  return rest === '' || OFFER.test(rest) || (rest !== whole && /^\p{sc=Latin}+\P{L}*$/u.test(rest));
}

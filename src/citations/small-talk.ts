import { Wording } from './wording';

/** A greeting or a courtesy, up to the end of its clause. What follows it may still be a claim. */
const COURTESY =
  /^(?:(?:hi|hello|hey|dear|good (?:morning|afternoon|evening|question|luck|news)|great|sure|certainly|absolutely|of course|ok(?:ay)?|thanks?|many thanks|you're welcome|no problem|my pleasure|(?:i'm |i am |we're |we are )?(?:so |very |really )?(?:sorry|glad|happy to)|(?:i|we) apologi[sz]e|(?:best|kind|warm) (?:regards|wishes)|regards|sincerely|cheers|goodbye|bye|welcome|have an? (?:nice|good|great|lovely|wonderful)|here(?:'s| is| are) what|i understand)\b(?:(?! (?:is|are|but) )[^,;:!.—]){0,40}|(?:[您你]好|好的|当然|谢谢|感谢|不客气|很?抱歉|对不起|很高兴|祝[您你]|再见)[^、,;:!。]{0,12})(?:[,;:!.、。—\s]+|$)/u;

/** An offer, or a remark on what the assistant is about to do. The whole sentence asserts nothing. */
const OFFER =
  /^(?:(?:please |just )?(?:let (?:me|us)|feel free|(?:do not|don't) hesitate)|(?:i |we )?hope|if (?:you have (?:any|more|other|further)|you need (?:any|more|further)|there(?:'s| is) anything)|(?:i'd|i would) be (?:happy|glad)|i(?:'m| am) here to|i(?:'ll| will) (?:check|look|search)|one moment)\b|^(?:希望|如果?[您你]?还?有(?:任何|其他|其它|别的)|请随时|请稍[等候]|让我|我来)/;

/** Whether a sentence only greets, thanks or offers help. One that states a figure never does. */
export function isSmallTalk(sentence: string): boolean {
  const { text, figures } = new Wording(sentence);
  if (figures.some(({ isVague }) => !isVague)) return false;
  let rest = text.replace(/^\P{L}+/u, '');
  while (COURTESY.test(rest)) rest = rest.replace(COURTESY, '');
  // One word more is the name in "Hello, Alice!".
  return OFFER.test(rest) || (/^(?:\p{sc=Latin}+)?\P{L}*$/u.test(rest) && (rest !== text || !/\p{L}/u.test(rest)));
}

import { withoutReasoning } from '../chat/reasoning';
import type { Chat, Message, Passage } from '../chat/types';
import { memoize } from '../common/memo';
import { countAtOrBelow } from '../common/sorted';
import type { Range } from '../json/parse';
import { findEvidence, type Evidence } from './evidence';
import { figureHolders } from './figure-holders';
import { isPasted, ownWordsOf, pastedBefore, pastedSources } from './mark-sources';
import { kindOf } from './match';
import { missingFrom } from './missing-figures';
import { citedPassages, type Citation, type CitedPassage } from './resolve';
import { sentencesIn } from './sentences';
import { isSmallTalk } from './small-talk';
import { isBefore, sourceGroups, type Source } from './sources';
import { checkCitation, checkText, citedSources, surroundingsOf, type WordsVerdict } from './support';
import type { Surroundings } from './usage';
import { Wording } from './wording';

/** Something that an answer asserts: a cited span, or a sentence with no citation. The range is in the passage's bare text. */
export interface Claim extends Range {
  chat: Chat;
  message: Message;
  passage: Passage;
  text: string;
  /** The rest of its sentence. */
  around: Surroundings;
  /** `undefined` for an uncited sentence. */
  citation: Citation | undefined;
  /** The parts of an uncited sentence that lie in no citation. It is one part, unless the sentence is partly cited. */
  uncited: Range[];
  /** What it is checked against: the sources that it cites, or every source before its message. */
  sources: readonly Source[];
}

const claimsByCitation = new WeakMap<Citation, Claim>();

export function claimOfCitation(chat: Chat, citation: Citation): Claim {
  if (!claimsByCitation.has(citation)) {
    const { message, passage, start, end, text } = citation;
    const [around, sources] = [surroundingsOf(citation), citedSources(citation)];
    claimsByCitation.set(citation, {
      chat,
      message,
      passage,
      start,
      end,
      text,
      around,
      citation,
      uncited: [],
      sources,
    });
  }
  return claimsByCitation.get(citation)!;
}

const claimsByMessage = new WeakMap<Message, Claim[]>();

/**
 * The claims of what an assistant said to the user, in reading order. Its plan and its reasoning hold none. A partly cited
 * sentence is a claim of its own only if the rest of it states a figure that did not come from the user.
 */
export function claimsOf(chat: Chat, message: Message): Claim[] {
  let claims = claimsByMessage.get(message);
  if (claims) return claims;
  const passages = citedPassages(chat, message).filter(({ passage }) => passage.kind === 'content');
  const sources = passages.length > 0 ? sourcesGiven(chat, message) : [];
  const whole = passages.map(({ text }) => text).join('');
  let reasoningLeft = whole.length - withoutReasoning(whole).length;
  claims = passages.flatMap((passage) => {
    const answerStart = Math.max(0, reasoningLeft);
    reasoningLeft -= passage.text.length;
    const cited = passage.citations
      .filter(({ start }) => start >= answerStart)
      .map((one) => claimOfCitation(chat, one));
    const uncited = uncitedSentences(passage, answerStart)
      .map((sentence): Claim => {
        const text = passage.prose.slice(sentence.start, sentence.end);
        const around = { ...surroundingsOf({ ...sentence, within: passage }), before: '', after: '' };
        return { ...sentence, chat, message, passage: passage.passage, text, around, citation: undefined, sources };
      })
      .filter((claim) => (isPartlyCited(claim) ? saysMoreThan(cited, claim) : !isSmallTalk(claim.text)));
    return [...uncited, ...cited].sort((a, b) => a.start - b.start);
  });
  claimsByMessage.set(message, claims);
  return claims;
}

const itemsOf = memoize((chat: Chat) => sourceGroups(chat).flat());

/** Every source that the model had when it wrote a message. */
export function sourcesGiven(chat: Chat, message: Message): Source[] {
  return [...pastedBefore(chat, message), ...itemsOf(chat).filter((source) => isBefore(source, message))];
}

function uncitedSentences(
  { prose: text, code, citations }: CitedPassage,
  answerStart: number,
): Pick<Claim, 'start' | 'end' | 'uncited'>[] {
  const blocks = code.filter(({ start, end }) => /^\s|^```|^~~~|\n/.test(text.slice(start, end)));
  const gaps = gapsBetween([{ start: 0, end: answerStart }, ...citations], text.length);
  const gapEnds = gaps.map(({ end }) => end);
  return gapsBetween([{ start: 0, end: answerStart }, ...blocks], text.length)
    .flatMap((prose) =>
      sentencesIn(text.slice(prose.start, prose.end)).map(({ start, end }) => ({
        start: prose.start + start,
        end: prose.start + end,
      })),
    )
    .filter(
      (sentence) => !isHeading(text, sentence) && !/[?？؟]["”*_)]*$/.test(text.slice(sentence.start, sentence.end)),
    )
    .map(({ start, end }) => {
      const overlapping = gaps.slice(countAtOrBelow(gapEnds, start), countAtOrBelow(gapEnds, end - 1) + 1);
      const uncited = overlapping
        .map((gap) => ({ start: Math.max(start, gap.start), end: Math.min(end, gap.end) }))
        .filter((part) => /[\p{L}\p{N}]/u.test(text.slice(part.start, part.end)));
      return { start, end, uncited };
    })
    .filter(({ uncited }) => uncited.length > 0);
}

/** A title or a table's header, unless it states a figure. */
function isHeading(text: string, { start, end }: Range): boolean {
  const sentence = text.slice(start, end);
  const isMarked =
    /# $/.test(text.slice(Math.max(0, start - 2), start)) || /^\r?\n\|? ?:?-{3}/.test(text.slice(end, end + 9));
  return (isMarked || /[:：]\**$|^\*\*[^*.。]+\*\*$/.test(sentence)) && !/\d/.test(sentence);
}

function gapsBetween(ranges: readonly Range[], length: number): Range[] {
  const gaps: Range[] = [];
  let done = 0;
  for (const { start, end } of [...ranges.toSorted((a, b) => a.start - b.start), { start: length, end: length }]) {
    if (start > done) gaps.push({ start: done, end: start });
    done = Math.max(done, end);
  }
  return gaps;
}

export function isPartlyCited({ citation, start, end, uncited }: Claim): boolean {
  return !citation && (uncited[0]!.start > start || uncited[0]!.end < end);
}

/** An id or a date that the sentence's own sources hold only says what its citations are about, and they are checked with it. */
function saysMoreThan(cited: Claim[], sentence: Claim): boolean {
  const figures = newFiguresIn(sentence, []);
  if (figures.length === 0) return false;
  const areLabels = figures.every(({ text }) =>
    new Wording(text).figures.every((one) => /^(?:id|date)$/.test(kindOf(one))),
  );
  if (!areLabels) return true;
  const own = cited.filter(({ start, end }) => start < sentence.end && end > sentence.start);
  return (
    newFiguresIn(
      sentence,
      own.flatMap(({ sources }) => sources),
    ).length > 0
  );
}

const userTextsOf = memoize((chat: Chat) =>
  chat.messages
    .filter(({ role }) => role === 'user')
    .map((message) => ({ index: message.index, value: ownWordsOf(message) })),
);

const holdersInUserTexts = memoize((chat: Chat) => figureHolders(userTextsOf(chat)));
const holdersInSources = memoize((chat: Chat) =>
  figureHolders([...chat.messages.flatMap(pastedSources), ...itemsOf(chat)]),
);

/** Of the sources that the model had, those that may hold one of the sentence's figures. */
function sourcesForFigures({ chat, message, text, sources }: Claim): readonly Source[] {
  if (sources.length <= MOST_COMPARED) return sources;
  return holdersInSources(chat)(new Wording(text)).filter((source) =>
    isPasted(source) ? source.pastedIn.index < message.index : isBefore(source, message),
  );
}

/** The figures in the uncited parts of a sentence that are neither in these sources nor in a message of the user's. */
function newFiguresIn(
  { chat, message, start, text, uncited }: Claim,
  sources: readonly Source[],
): WordsVerdict['missing'] {
  const wording = new Wording(text);
  const said = holdersInUserTexts(chat)(wording).filter(({ index }) => index < message.index);
  return missingFrom(wording, [...sources, ...said]).missing.filter((figure) =>
    uncited.some((part) => start + figure.start < part.end && start + figure.end > part.start),
  );
}

/** With more sources than this, an uncited sentence is compared only with those that share most words with it. */
const MOST_COMPARED = 12;

/** What the words alone show. `verdictOn` adds what a judge has said. */
export const checkClaim = memoize((claim: Claim): WordsVerdict => {
  const { citation, text, sources } = claim;
  if (citation) return checkCitation(citation);
  const missing = newFiguresIn(claim, sourcesForFigures(claim));
  if (missing.length > 0) return { support: 'unmatched', missing, statements: [] };
  const closest = sources.length > MOST_COMPARED ? sourcesOf(findEvidence({ text }, sources, MOST_COMPARED)) : sources;
  const verdict = checkText(text, closest, claim.around);
  const isSettled = verdict.support === 'supported' || verdict.support === 'unsupported';
  return isSettled ? verdict : { ...verdict, support: 'unknown', missing: [], statements: [] };
});

/** Where the claim's sources come closest to it, best first, also for a paraphrase. Empty if they share no word with it. */
export function evidenceFor(claim: Claim, most?: number, sources = claim.sources): Evidence[] {
  const { text, around } = claim;
  return findEvidence(
    { text, around: `${around.before} ${around.after}`, known: checkClaim(claim).statements },
    sources,
    most,
  );
}

/** The sources that a verdict on the claim rests on: those that it cites, or those that Add Citations would cite. */
export const basisOf = memoize((claim: Claim): readonly Source[] => {
  if (claim.citation) return claim.sources;
  const { support, statements } = checkClaim(claim);
  const closest = sourcesOf(evidenceFor(claim, statements.length || undefined));
  // A sum, or a sentence in another language, may share no word with what it rests on. The latest sources are likeliest.
  const mayRestOnOthers = support === 'unmatched' || closest.length === 0;
  return mayRestOnOthers ? [...new Set([...closest, ...claim.sources.slice(-MOST_COMPARED)])] : closest;
});

function sourcesOf(evidence: Evidence[]): Source[] {
  return [...new Set(evidence.map(({ source }) => source))];
}

/** The sentence, or the sentences, that the claim stands in. That of a list item starts with the list's lead-in. */
export function sentenceOf({ text, around: { leadIn, before, after } }: Claim): string {
  return (leadIn ? `${leadIn} ` : '') + before + text + after;
}

/** The claim in quotes. If the doubt lies in the rest of its sentence, the span alone would look right, so that follows. */
export function quoteClaim(claim: Claim): string {
  const sentence = sentenceOf(claim);
  const isDoubtAround = checkClaim(claim).isSuspect && /[\p{L}\p{N}]/u.test(sentence.replace(claim.text, ''));
  return JSON.stringify(claim.text) + (isDoubtAround ? ` in ${JSON.stringify(sentence)}` : '');
}

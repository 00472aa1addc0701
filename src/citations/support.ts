import { addToGroup } from '../common/groups';
import { memoize } from '../common/memo';
import { isAsserted } from './assertion';
import { statementsNear, statementsWithWords } from './candidates';
import type { Figure } from './figure';
import { leadInFinder } from './lead-ins';
import { kindOf, matchesIn, valueTokens, type Match } from './match';
import { hasOtherUnit, missingFrom, type MissingFigure } from './missing-figures';
import { generalises, isMisused } from './misuse';
import { isPartlyKnown } from './reported';
import type { Citation, CitedPassage } from './resolve';
import { holdsForAll, mostNamed, rivalOf, type Holder, type Sources } from './rivals';
import { sentenceAround, sentencesIn } from './sentences';
import { isBefore, peersOf, type Source } from './sources';
import { statementsOf, type Statement } from './statements';
import type { Token } from './tokens';
import { isPhrase, Usage, type Surroundings } from './usage';
import { CONJUNCTIONS, PRONOUNS } from './vocabulary';
import { Wording } from './wording';

/** docs/citations.md says what each value promises. */
export type Support = 'supported' | 'unsupported' | 'unmatched' | 'unknown' | 'dangling';

/** What comparing a claim's words with its sources shows. */
export interface WordsVerdict {
  support: Support;
  /** The figures, dates and ids that make it `unmatched`. Each range is in the claim's text. */
  missing: MissingFigure[];
  /** The sentences, rows or records that say so, or that say otherwise. */
  statements: Statement[];
  /** For `unknown`: the source has the span's very words, but seems to mean something else by them. */
  isSuspect?: boolean;
}

const ALONE: Surroundings = { before: '', after: '' };

export const checkCitation = memoize((citation: Citation): WordsVerdict => {
  const { chat, message, text } = citation;
  const cited = citedSources(citation);
  const peers = (): Source[] =>
    [...new Set(cited.flatMap((source) => peersOf(chat, source)))].filter(
      (peer) => !cited.includes(peer) && isBefore(peer, message),
    );
  return checkText(text, cited, surroundingsOf(citation), peers);
});

const layoutOf = memoize(({ prose }: CitedPassage) => ({ text: prose, leadInAt: leadInFinder(prose) }));

export function surroundingsOf({ within, start, end }: Pick<Citation, 'within' | 'start' | 'end'>): Surroundings {
  const layout = layoutOf(within);
  const sentence = sentenceAround(layout, { start, end });
  return {
    before: layout.text.slice(sentence.start, start),
    after: layout.text.slice(end, sentence.end),
    leadIn: layout.leadInAt(start),
  };
}

export function supportOf(citation: Citation): Support {
  return checkCitation(citation).support;
}

/** The items that a citation leads to, each once. A result that came later cannot have been its source. */
export function citedSources({ targets }: Citation): Source[] {
  return [...new Set(targets.flatMap(({ state, source }) => (state === 'later' ? [] : (source ?? []))))];
}

/** Says `supported` or `unsupported` only where the words leave no doubt. Everything else is for a judge. */
export function checkText(
  span: string,
  sources: readonly Source[],
  around = ALONE,
  peers: Sources['peers'] = () => [],
): WordsVerdict {
  if (sources.length === 0) return verdict('dangling');
  const claim = new Wording(span);
  const { unfound, missing } = missingFrom(claim, sources);
  const isAllKnown = !sources.some(isPartlyKnown);
  if (missing.length > 0) return isAllKnown ? { support: 'unmatched', missing, statements: [] } : verdict('unknown');
  if (unfound.some(([figure]) => hasOtherUnit(figure!, sources))) return verdict('unsupported');

  const whole = checkStatement(new Usage(claim, around), { cited: sources, peers });
  const byParts = whole.support === 'unknown' ? checkParts(span, { cited: sources, peers }, around) : whole;
  if (byParts.support === 'unknown' && whole.isSuspect) return suspect();
  return byParts.support === 'supported' && unfound.length > 0 ? verdict('unknown') : byParts;
}

/**
 * Whether the figures that an `unmatched` claim lacks could have been worked out, as a sum or a rounding is. That takes an
 * amount, not a date or an id, and it must not stand where the source has the same words with another figure.
 */
export function mayBeDerived(
  span: string,
  { missing }: WordsVerdict,
  sources: readonly Source[],
  around: Surroundings,
): boolean {
  const isAmount = (figure: Figure): boolean => /^(?:number|share|pair)$/.test(kindOf(figure));
  const usage = new Usage(new Wording(span), around);
  const isYear = ({ text, start }: MissingFigure): boolean =>
    /^(?:1[5-9]|20)\d\d年$/.test(text) ||
    (/^(?:1[5-9]|20)\d\d$/.test(text) && BEFORE_YEAR.test(around.before + span.slice(0, start)));
  if (missing.some((one) => isYear(one) || !new Wording(one.text).figures.every(isAmount))) return false;
  return ![usage.tokens, ...clausesOf(usage.clause)].some((tokens) =>
    findMatches(tokens, sources).some(({ conflicts }) => conflicts.some(({ figure }) => figure)),
  );
}

const BEFORE_YEAR = /(?:\b(?:in|since|until|the|early|late) |\()$/i;

function verdict(support: Support, statements: Statement[] = []): WordsVerdict {
  return { support, missing: [], statements };
}

function suspect(): WordsVerdict {
  return { ...verdict('unknown'), isSuspect: true };
}

/** A longer span is not looked for in one statement, but only a sentence at a time. */
const MOST_TOKENS = 300;

function checkStatement(usage: Usage, sources: Sources): WordsVerdict {
  if (usage.tokens.length === 0 || usage.tokens.length > MOST_TOKENS) return verdict('unknown');
  const matches = findMatches(usage.tokens, sources.cited, usage.sentence.tokens);
  const same = matches.filter(({ conflicts }) => conflicts.length === 0);
  const asserted = same.filter((match) => isAsserted(match, usage));
  if (asserted.length > 0) {
    const attributed = checkAttribution(asserted, usage, sources);
    if (attributed.support !== 'supported') return attributed;
    const isDoubted =
      asserted.every((match) => isMisused(match, usage)) ||
      isDeniedOfSubject(asserted, matches, usage) ||
      (asserted.every((match) => generalises(match, usage)) && !holdsForAll(asserted.map(holderOf), usage, sources));
    return isDoubted ? suspect() : attributed;
  }
  if (same.length > 0) return suspect();
  const contrary = matches.find((match) => contradicts(match, usage));
  return contrary ? verdict('unsupported', [contrary.statement]) : checkRows(usage, sources);
}

/** "Basic has «SSO»", where one statement gives it to Pro and another denies it to Basic. */
function isDeniedOfSubject(asserted: Match[], matches: Match[], usage: Usage): boolean {
  const holders = asserted.map(({ statement }) => statement);
  const deniers = matches
    .filter(({ statement, conflicts }) => !holders.includes(statement) && conflicts.every(({ figure }) => !figure))
    .map(({ statement }) => statement);
  if (deniers.length === 0 || usage.isAlone) return false;
  // The words of the span's own clause count twice.
  const words = [...usage.sentence.tokens, ...usage.clause].filter((token) => !usage.inside.includes(token));
  return deniers.includes(mostNamed([...holders, ...deniers], words));
}

function holderOf({ statement, pieces }: Match): Holder {
  return { statement, field: pieces[0]!.field };
}

function findMatches(tokens: Token[], sources: readonly Source[], sentence?: Token[]): Match[] {
  return sources
    .flatMap((source) => statementsWithWords(source, tokens, sentence))
    .flatMap((statement) => matchesIn(statement, tokens));
}

/**
 * Whether a match with conflicts surely says otherwise. Another figure always does. A negation does only if it is the one
 * conflict, since two may cancel out, and not for a short phrase in a long sentence, which may be about something else.
 */
function contradicts(match: Match, usage: Usage): boolean {
  const { conflicts, pieces } = match;
  if (conflicts.every(({ figure }) => figure)) return conflicts.length > 0;
  const isIncidental = isPhrase(usage.tokens) && pieces.some(({ reading }) => reading.tokens.length > LONG_SENTENCE);
  return conflicts.length === 1 && !isIncidental && isAsserted(match, usage);
}

/** In tokens. */
const LONG_SENTENCE = 8;

/** The span's words are in the source. This checks that its sentence does not say them of something else. */
function checkAttribution(matches: Match[], usage: Usage, sources: Sources): WordsVerdict {
  const statements = matches.map(({ statement }) => statement);
  if (usage.isAlone && usage.leadIn.length === 0) return verdict('supported', statements.slice(0, 1));
  const clause = withoutConjunction(usage.clause);
  const ofClause = clause.length > usage.inside.length ? findMatches(clause, sources.cited) : [];
  const exact = ofClause.find(({ conflicts }) => conflicts.length === 0);
  const contrary = ofClause.find(({ conflicts }) => conflicts.every((token) => usage.inside.includes(token)));
  if (contrary && !exact) return verdict('unsupported', [contrary.statement]);
  // The clause is all that counts, unless its subject is a list or is named in a lead-in.
  if (exact && clause.length === usage.clause.length && usage.leadIn.length === 0)
    return verdict('supported', [exact.statement]);
  const rival = rivalOf(usage.tokens, matches.map(holderOf), usage, sources);
  if (rival) return rival.isSure ? verdict('unsupported', [rival.statement]) : suspect();
  return verdict('supported', [exact?.statement ?? mostNamed(statements, [...usage.sentence.tokens, ...usage.leadIn])]);
}

function clausesOf(tokens: Token[]): Token[][] {
  const clauses = new Map<number, Token[]>();
  for (const token of tokens) addToGroup(clauses, token.clause, token);
  return [...clauses.values()].map(withoutConjunction).filter((clause) => clause.length > 0);
}

function withoutConjunction(clause: Token[]): Token[] {
  return CONJUNCTIONS.has(clause[0]?.text ?? '') ? clause.slice(1) : clause;
}

/** A paraphrase cannot be confirmed by its words, but it can be caught giving one row another row's value. */
function checkRows(usage: Usage, sources: Sources): WordsVerdict {
  const { tokens } = usage;
  const holdersByValue = new Map<string, Holder[]>();
  for (const source of sources.cited.filter(hasRows)) {
    for (const statement of statementsNear(source, tokens)) {
      for (const field of statement.kind === 'sentence' ? [] : statement.fields) {
        const value = valueTokens(field);
        const isStated = (_: Token, at: number): boolean =>
          value.every(
            ({ text, isNegated }, i) => tokens[at + i]?.text === text && tokens[at + i]!.isNegated === isNegated,
          );
        if (value.length > 0 && tokens.some(isStated)) addToGroup(holdersByValue, field.text, { statement, field });
      }
    }
  }
  // Figures go first, so that the row to show for "Webcam, 899" is the webcam's, and not the one that costs 899.
  const isFigure = ([holder]: Holder[]): number => Number(valueTokens(holder!.field).some(({ figure }) => figure));
  for (const holders of [...holdersByValue.values()].sort((a, b) => isFigure(b) - isFigure(a))) {
    const rival = rivalOf(valueTokens(holders[0]!.field), holders, usage, sources);
    if (rival?.isSure) return verdict('unsupported', [rival.statement]);
  }
  return verdict('unknown');
}

const hasRows = memoize((source: Source) => statementsOf(source).some(({ kind }) => kind !== 'sentence'));

const LIST_SEPARATOR = /,\s+(?:and\s+)?|\s+and\s+|[、，]/;

/** Each sentence of a span may rest on a statement of its own, and so may each item of a bare list of names or values. */
function checkParts(span: string, sources: Sources, around: Surroundings): WordsVerdict {
  const sentences = sentencesIn(span).map(({ start, end }) => span.slice(start, end));
  const isList = sentences.length === 1;
  const texts = isList ? span.split(LIST_SEPARATOR) : sentences;
  if (texts.length < 2) return verdict('unknown');
  const parts = texts
    .map((text, i) => {
      const before = isList || i === 0 ? around.before : '';
      const after = isList || i === texts.length - 1 ? around.after : '';
      return new Usage(new Wording(text), { ...around, before, after });
    })
    .filter((part) => part.tokens.length > 0);
  // "Webcam, 899" is no list of like things. It says that the two belong together.
  const areAlike = new Set(parts.map((part) => part.span.figures.length > 0)).size === 1;
  if (isList && !(areAlike && parts.every((part) => isPhrase(part.tokens)))) return verdict('unknown');

  const verdicts = parts.map((part) => checkStatement(part, sources));
  const contrary = verdicts.find(({ support }) => support === 'unsupported');
  if (contrary) return contrary;
  const statements = verdicts.flatMap((one) => one.statements);
  const mixesRows = !areAlike && new Set(statements.filter(({ kind }) => kind !== 'sentence')).size > 1;
  const refersBack = parts.slice(1).some((part) => PRONOUNS.has(part.tokens[0]!.text));
  const isSupported = parts.length > 0 && verdicts.every(({ support }) => support === 'supported');
  if (!isSupported || mixesRows || (refersBack && !followOneAnother(statements))) return verdict('unknown');
  return verdict('supported', statements);
}

/** The space between two sentences of one passage is no longer than this. */
const MOST_BETWEEN = 4;

function followOneAnother(statements: Statement[]): boolean {
  return statements.slice(1).every(({ start, context }, i) => {
    const gap = start - statements[i]!.end;
    return context === statements[i]!.context && gap >= 0 && gap <= MOST_BETWEEN;
  });
}

import type { Chat, Message } from '../chat/types';
import { citedShare } from '../citations/coverage';
import { matchingPassage } from '../citations/highlight';
import { citationsOf, citedPassages, type Citation } from '../citations/resolve';
import { sourceText } from '../citations/source-text';
import { groupOfCall, sourceGroups, type Source } from '../citations/sources';
import { checkCitation, citedSources } from '../citations/support';
import { memoize } from '../common/memo';
import { excerptAround } from './clip';
import { rowOf, turnsOf } from './layout';
import { citationId, sourceLink } from './source';
import type { AnswerView, CitationView, CoverageView } from './types';

const MAX_UNUSED = 20;

/** A message's prose, with its citations checked and its sources numbered in the order in which they are first cited. */
export function answerView(chat: Chat, message: Message): AnswerView {
  if (message.role !== 'assistant') {
    const passages = message.passages.map(({ kind, text }) => ({ kind, text, citations: [] }));
    return { passages, sources: [], coverage: undefined };
  }
  const citations = citationsOf(chat, [message]);
  const sources = [...new Set(citations.flatMap(citedSources))];
  const numbers = new Map(sources.map((source, i) => [source, i + 1]));
  const citationView = (citation: Citation): CitationView => {
    const { support, missing, targets } = examine(citation);
    return {
      id: citationId(chat, citation),
      start: citation.start,
      end: citation.end,
      support,
      notFound: missing.map(({ text }) => text),
      targets: targets.map(({ source, ...target }) => ({ ...target, number: source && numbers.get(source) })),
    };
  };
  return {
    passages: citedPassages(chat, message).map(({ passage, text, citations }) => {
      return { kind: passage.kind, text, citations: citations.map(citationView) };
    }),
    sources: sources.map((source) => sourceLink(chat, source)),
    coverage: citations.length > 0 || shouldCite(chat, message) ? coverageView(chat, message, numbers) : undefined,
  };
}

/** The costly part of a citation's view. It is kept, so that a long answer can be worked through a slice at a time. */
export const examine = memoize((citation: Citation) => {
  const distinct = new Map(citation.targets.map((target) => [target.source, target]));
  const targets = [...distinct.values()].map(({ state, source }) => {
    const matches = source ? matchingPassage(citation.text, source) : [];
    return { source, state, matches, excerpt: excerptAround(source ? sourceText(source).text : '', matches) };
  });
  return { ...checkCitation(citation), targets };
});

/** An answer with no citations is worth a remark only where some were to be expected. */
function shouldCite(chat: Chat, message: Message): boolean {
  if (message.calls.length > 0 || message.prefix) return false;
  const isWanted = chat.enableCitations ?? chat.documents.length > 0;
  return isWanted && groupsAtHand(chat, message).some((group) => group.length > 0);
}

function coverageView(chat: Chat, message: Message, cited: Map<Source, number>): CoverageView {
  const groups = groupsAtHand(chat, message);
  const unused: Source[] = [];
  let unusedCount = 0;
  for (const group of groups) {
    unusedCount += group.length - [...cited.keys()].filter((source) => group[source.item] === source).length;
    for (let i = 0; i < group.length && unused.length < MAX_UNUSED; i++)
      if (!cited.has(group[i]!)) unused.push(group[i]!);
  }
  return { share: citedShare(chat, message), unusedCount, unused: unused.map((source) => sourceLink(chat, source)) };
}

/** The documents, and the results fetched since the user last spoke. Older results answered other questions. */
function groupsAtHand(chat: Chat, message: Message): Source[][] {
  const turns = turnsOf(chat);
  const groups = sourceGroups(chat);
  const end = rowOf(chat, message);
  let start = end;
  while (turns[start - 1]?.calls.length) start--;
  const results = turns.slice(start, end).flatMap(({ calls }) => calls.map((call) => groups[groupOfCall(chat, call)]!));
  return chat.documents.length > 0 ? [groups[0]!, ...results] : results;
}

import type { ClaimView, PassageView, StreamDelta, TurnView } from '../../view/types';

/**
 * The reply that is arriving, or what had arrived when the run ended. It takes the row and the shape of the turn that
 * it will become, so that the page keeps what it has drawn, and the reader's place and selection, when the reply is saved.
 */
export interface PartialTurn extends TurnView {
  partialCalls: StreamDelta['calls'];
}

const KINDS = ['reasoning', 'plan', 'content'] as const;

const EMPTY: PartialTurn = {
  // JSON Pointer's name for the place after the last item.
  pointer: '/messages/-',
  role: 'assistant',
  passages: [],
  sources: [],
  coverage: undefined,
  images: [],
  calls: [],
  partialCalls: [],
  data: undefined,
  model: undefined,
  cost: {},
  cutBy: undefined,
};

export function grow(turn: PartialTurn | null | undefined, delta: StreamDelta): PartialTurn {
  const before = turn && !delta.restart ? turn : EMPTY;
  const passages = KINDS.map((kind): PassageView => {
    const { text = '', claims = [] } = before.passages.find((passage) => passage.kind === kind) ?? {};
    const added = delta.cited.filter((span) => span.kind === kind).map(uncheckedCitation);
    return { kind, text: text + delta[kind], claims: claims.concat(added) };
  });
  return {
    ...before,
    passages: passages.filter(({ text }) => text !== ''),
    partialCalls: delta.calls.map(({ name, arguments: added }, i) => ({
      name,
      arguments: (before.partialCalls[i]?.arguments ?? '') + added,
    })),
  };
}

function uncheckedCitation({ start, end }: StreamDelta['cited'][0]): ClaimView {
  return { id: '', start, end, isCited: true, support: 'unchecked', notFound: [], targets: [] };
}

import { createContext } from 'preact';
import type { ClaimView, SourceLink, TargetView } from '../../view/types';

/** The claim that the reader came to a source from. */
export interface Via {
  claim: ClaimView;
  target: TargetView;
}

/** What a page does for the answers that it shows. The object must not change between renders. */
export interface AnswerActions {
  openSource: (source: SourceLink, via?: Via) => void;
  /** Goes to the file that a document was cut from, and there to the passage of the claim with that id. */
  openOrigin: (source: SourceLink, claim?: string) => void;
  copy: (text: string) => void;
}

export const AnswerActionsContext = createContext<AnswerActions>(undefined as never);

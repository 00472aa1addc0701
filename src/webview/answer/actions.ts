import { createContext } from 'preact';
import type { CitationView, SourceLink, TargetView } from '../../view/types';

/** What a page does for the answers that it shows. The object must not change between renders. */
export interface AnswerActions {
  /** `via` is missing when the source was picked from a list. */
  openSource: (source: SourceLink, via?: { citation: CitationView; target: TargetView }) => void;
  /** Goes to the file that a document was cut from. */
  openOrigin: (source: SourceLink) => void;
  copy: (text: string) => void;
}

export const AnswerActionsContext = createContext<AnswerActions>(undefined as never);

/** The sources of the answer being drawn, in the order of their numbers. */
export const SourcesContext = createContext<SourceLink[]>([]);

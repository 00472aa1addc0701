import { createContext, type ComponentChildren, type FunctionComponent } from 'preact';
import { useContext } from 'preact/hooks';
import type { CallView, SourceView, TurnView } from '../../view/types';
import { useStore } from '../store';
import type { ChatModel, ChatState } from './model';

/** The controls that change the file. The panel supplies them; the preview has the file beside it instead. */
export interface Editing {
  TurnActions: FunctionComponent<{ turn: TurnView }>;
  DocumentActions: FunctionComponent<{ source: SourceView }>;
  ResultActions: FunctionComponent<{ call: CallView }>;
  /** Draws its children, or the form that is editing them. */
  Editable: FunctionComponent<{ pointer: string; canResend?: boolean; children: ComponentChildren }>;
  /** Draws its children, or the question that the run is asking about the call. */
  Askable: FunctionComponent<{ call: CallView; children: ComponentChildren }>;
}

export const ChatContext = createContext<ChatModel>(undefined as never);
export const EditingContext = createContext<Editing | undefined>(undefined);

export function useChat<Part>(select: (state: ChatState) => Part): Part {
  return useStore(useContext(ChatContext), select);
}

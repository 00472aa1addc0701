import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Change, EditForm, FromPanel, PanelHeader, PanelNotice, ToPanel } from '../../view/protocol';
import type { Channel } from '../channel';
import { savedState, saveState } from '../page';
import { Store, useStore } from '../store';
import { ChatModel } from '../transcript/model';

interface PanelState {
  shown?: { id: number; uri: string; chat: ChatModel };
  header?: PanelHeader;
  /** Its fields hold what has been typed, which so outlives the row that shows it. */
  form?: EditForm | null;
  notice?: PanelNotice | null;
  /** By file. */
  drafts: Record<string, string>;
  /** Counts the requests to focus the composer. */
  focusRequests: number;
}

type Saved = Pick<PanelState, 'drafts'>;

export class PanelModel extends Store<PanelState> {
  constructor(private readonly channel: Channel<ToPanel, FromPanel & { id: number }>) {
    super({ drafts: savedState<Saved>().drafts ?? {}, focusRequests: 0 });
    channel.listen((message) => this.receive(message));
  }

  post(message: FromPanel): void {
    this.channel.post({ ...message, id: this.state.shown!.id });
  }

  change(action: Change['action'], pointer: string): void {
    this.post({ type: 'change', version: this.state.shown!.chat.state.version, change: { action, pointer } });
  }

  setDraft(uri: string, text: string): void {
    const drafts = { ...this.state.drafts, [uri]: text };
    if (text === '') delete drafts[uri];
    this.set({ drafts });
    saveState<Saved>({ drafts });
  }

  focusComposer(): void {
    this.set({ focusRequests: this.state.focusRequests + 1 });
  }

  closeForm(): void {
    this.set({ form: null });
    this.focusComposer();
  }

  private receive(message: ToPanel): void {
    switch (message.type) {
      case 'show': {
        const { id, uri } = message;
        const chat = new ChatModel((intent) => this.channel.post({ ...intent, id }));
        chat.viewport.stayAtEnd();
        return this.set({ shown: { id, uri, chat }, form: null, notice: null });
      }
      case 'header':
        return this.set({ header: message.header });
      case 'form':
        return message.form ? this.set({ form: message.form }) : this.closeForm();
      case 'notice':
        return this.set({ notice: message.notice });
      case 'focus':
        return this.focusComposer();
      case 'sent': {
        // The user may have typed on while the message was on its way.
        const draft = this.state.drafts[message.uri] ?? '';
        return this.setDraft(message.uri, draft.startsWith(message.text) ? draft.slice(message.text.length) : draft);
      }
      default:
        return this.state.shown?.chat.receive(message);
    }
  }
}

export const PanelContext = createContext<PanelModel>(undefined as never);

export function usePanel<Part>(select: (state: PanelState) => Part): Part {
  return useStore(useContext(PanelContext), select);
}

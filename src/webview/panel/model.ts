import { t } from '@vscode/l10n';
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Change, EditForm, FromPanel, PanelHeader, PanelNotice, ToPanel } from '../../view/protocol';
import type { Channel } from '../channel';
import { savedState, saveState } from '../page';
import { Store, useStore } from '../store';
import { ChatModel } from '../transcript/model';
import { changedTexts, Typed, type TypedForm } from './typed';

interface PanelState {
  shown?: { id: number; uri: string; chat: ChatModel };
  header?: PanelHeader;
  /** `undo` is set where the page itself can take the change back. */
  notice?: (PanelNotice & { undo?: () => void }) | null;
  /** By file. */
  drafts: Record<string, string>;
  /** Counts the requests to focus the composer. */
  focusRequests: number;
}

type Saved = Pick<PanelState, 'drafts'>;

export class PanelModel extends Store<PanelState> {
  readonly typed = new Typed();
  /** The id of the form that takes the focus once it is drawn. */
  openingForm: string | undefined;
  /** The id of the form that last had the focus. */
  activeForm: string | undefined;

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

  /** Escape also stops a run, so it is easily pressed by mistake, and what it discards can be had back. */
  cancelForm(id: string): void {
    const typed = this.typed.state.forms.find(({ form }) => form.id === id)!;
    this.close(id);
    if (changedTexts(typed).length === 0) return;
    const undo = (): void => {
      this.set({ notice: null });
      this.openForm(typed);
    };
    this.set({ notice: { kind: 'info', text: t('Your edit was discarded.'), canUndo: true, undo } });
  }

  private openForm(typed: TypedForm): void {
    const { pointer, id } = typed.form;
    const open = this.typed.formsOf(typed.uri).find(({ form }) => pointer !== null && form.pointer === pointer);
    // A second press of Edit leaves the text that has been typed since the first.
    if (open && changedTexts(typed).length === 0) return;
    if (open) this.typed.drop(open.form.id);
    this.openingForm = id;
    this.typed.addForm(typed);
    this.followForms();
  }

  /** `id` is a form's or a card's. */
  private close(id: string): void {
    const isShownForm = this.shownForms.some((form) => form.id === id);
    this.typed.drop(id);
    if (!isShownForm) return;
    this.followForms();
    this.focusComposer();
  }

  private get shownForms(): EditForm[] {
    return this.typed.formsOf(this.state.shown!.uri).map(({ form }) => form);
  }

  private followForms(): void {
    this.post({ type: 'follow-forms', forms: this.shownForms });
  }

  private followMove(from: string, to: string): void {
    const moved = (uri: string): string => (`${uri}/`.startsWith(`${from}/`) ? to + uri.slice(from.length) : uri);
    this.typed.moveForms(moved);
    const { drafts, shown } = this.state;
    for (const [uri, text] of Object.entries(drafts)) {
      if (moved(uri) === uri) continue;
      this.setDraft(uri, '');
      this.setDraft(moved(uri), text);
    }
    if (shown) this.set({ shown: { ...shown, uri: moved(shown.uri) } });
    if (shown && this.shownForms.length > 0) this.followForms();
  }

  private receive(message: ToPanel): void {
    switch (message.type) {
      case 'show': {
        const { id, uri } = message;
        const chat = new ChatModel((intent) => this.channel.post({ ...intent, id }));
        chat.viewport.stayAtEnd();
        this.set({ shown: { id, uri, chat }, notice: null });
        if (this.shownForms.length > 0) this.followForms();
        return;
      }
      case 'moved':
        return this.followMove(message.from, message.to);
      case 'header':
        return this.set({ header: message.header });
      case 'open-form': {
        const { form } = message;
        return this.openForm({ uri: this.state.shown!.uri, form, texts: form.fields.map(({ text }) => text) });
      }
      case 'taken':
        return this.close(message.id);
      case 'rejected':
        return this.typed.reject(message.id, message.reason);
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
        if (message.type === 'update' && message.forms) this.typed.placeForms(message.forms);
        return this.state.shown?.chat.receive(message);
    }
  }
}

export const PanelContext = createContext<PanelModel>(undefined as never);

export function usePanel<Part>(select: (state: PanelState) => Part): Part {
  return useStore(useContext(PanelContext), select);
}

import type { EditForm } from '../../view/protocol';
import { savedState, saveState } from '../page';
import { Store } from '../store';

export interface TypedForm {
  /** The chat that it belongs to. */
  uri: string;
  form: EditForm;
  /** One for each field. */
  texts: string[];
}

/** A missing text is still as the card began. */
export interface TypedCard {
  arguments?: string;
  result?: string;
  isTypingResult?: boolean;
}

interface Saved {
  forms: TypedForm[];
  /** By the question's id. */
  cards: Record<string, TypedCard>;
}

interface TypedState extends Saved {
  /** Why the host did not take a form or a card, by its id. */
  faults: Record<string, string>;
}

/**
 * What the user has typed in forms and calls' cards, and the host has not yet taken. It is kept apart from what draws it,
 * so it outlives a fold that closes, a look at another chat, and a reload.
 */
export class Typed extends Store<TypedState> {
  constructor() {
    const { forms = [], cards = {} } = savedState<Saved>();
    super({ forms, cards, faults: {} });
  }

  formsOf(uri: string): TypedForm[] {
    return this.state.forms.filter((typed) => typed.uri === uri);
  }

  addForm(typed: TypedForm): void {
    this.keep({ forms: [...this.state.forms, typed] });
  }

  /** Notes where the forms now stand, which is where the search for them starts next time. */
  placeForms(placed: EditForm[]): void {
    const forms = this.state.forms.map((typed) => ({
      ...typed,
      form: placed.find(({ id }) => id === typed.form.id) ?? typed.form,
    }));
    this.keep({ forms });
  }

  moveForms(moved: (uri: string) => string): void {
    this.keep({ forms: this.state.forms.map((typed) => ({ ...typed, uri: moved(typed.uri) })) });
  }

  typeInForm(id: string, field: number, text: string): void {
    const forms = this.state.forms.map((typed) =>
      typed.form.id === id ? { ...typed, texts: typed.texts.with(field, text) } : typed,
    );
    this.keep({ forms, faults: without(this.state.faults, id) });
  }

  typeInCard(id: string, changes: TypedCard): void {
    const { cards, faults } = this.state;
    this.keep({ cards: { ...cards, [id]: { ...cards[id], ...changes } }, faults: without(faults, id) });
  }

  reject(id: string, reason: string): void {
    this.set({ faults: { ...this.state.faults, [id]: reason } });
  }

  drop(id: string): void {
    const { forms, cards, faults } = this.state;
    this.keep({
      forms: forms.filter(({ form }) => form.id !== id),
      cards: without(cards, id),
      faults: without(faults, id),
    });
  }

  private keep(changes: Partial<TypedState>): void {
    this.set(changes);
    saveState<Saved>({ forms: this.state.forms, cards: this.state.cards });
  }
}

export function changedTexts({ form, texts }: Pick<TypedForm, 'form' | 'texts'>): string[] {
  return texts.filter((text, i) => text !== form.fields[i]!.text);
}

function without<Value>(record: Record<string, Value>, id: string): Record<string, Value> {
  return Object.fromEntries(Object.entries(record).filter(([key]) => key !== id));
}

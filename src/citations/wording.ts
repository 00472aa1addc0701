import type { Figure } from './figure';
import { figuresIn } from './figures';
import { fold, type Folded } from './fold';
import { tokensIn, type Token } from './tokens';

// The numbers of a Markdown list are not figures.
const LIST_MARKER = /(?<=^|\n)[ \t]*\d\d?[.)](?= \S)/g;

/** What a short text says, in the terms that can be compared: a claim, or a sentence or value of a source. */
export class Wording implements Folded {
  readonly text: string;
  readonly unfold: Folded['unfold'];
  readonly figures: Figure[];
  private cachedTokens: Token[] | undefined;

  constructor(readonly written: string) {
    const { text, unfold } = fold(written);
    this.text = text.includes('\n') ? text.replace(LIST_MARKER, (marker) => ' '.repeat(marker.length)) : text;
    this.unfold = unfold;
    this.figures = figuresIn(this.text);
    // On one line, "1. Pay" may as well be the end of a sentence.
    if (this.figures[0] && this.text.search(LIST_MARKER) === 0) this.figures[0].isVague = true;
  }

  get tokens(): Token[] {
    return (this.cachedTokens ??= tokensIn(this.written, this, this.figures));
  }
}

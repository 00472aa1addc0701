import { Unconvertible } from '../types';

const BLANK = /[^\S\n]+|\u200B|\\\r?\n|(?:#|\/\/)[^\n]*/y;
const NAME = /[\p{L}_$][\p{L}\p{M}\p{N}_$]*/uy;
const LOOKALIKES = new Map(Object.entries({ '、': ',', '【': '[', '】': ']' }));

/** A place in pasted code. Outside strings, a translator's full-width punctuation reads as the plain kind. */
export class Scanner {
  /** Open brackets. Inside one, a line break is only space. */
  depth = 0;
  private readonly lastCommentEnd: number;

  constructor(
    readonly text: string,
    public at = 0,
  ) {
    this.lastCommentEnd = text.lastIndexOf('*/');
  }

  /** Moves to the next character that counts, and gives it. At the end it gives `''`. */
  peek(): string {
    const { text } = this;
    for (;;) {
      if (this.depth > 0 && text[this.at] === '\n') this.at++;
      else if (text.startsWith('/*', this.at) && this.at + 2 <= this.lastCommentEnd)
        this.at = text.indexOf('*/', this.at + 2) + 2;
      else if (!this.matchHere(BLANK)) break;
    }
    const next = text[this.at] ?? '';
    return next >= '！' && next <= '～' ? next.normalize('NFKC') : (LOOKALIKES.get(next) ?? next);
  }

  eat(character: string): boolean {
    const isNext = this.peek() === character;
    if (isNext) this.at++;
    return isNext;
  }

  match(sticky: RegExp): RegExpExecArray | null {
    this.peek();
    return this.matchHere(sticky);
  }

  name(): string | undefined {
    return this.match(NAME)?.[0];
  }

  skipLineBreaks(): void {
    while (this.peek() === '\n') this.at++;
  }

  fail(message: string): never {
    throw new Unconvertible(message, this.at);
  }

  private matchHere(sticky: RegExp): RegExpExecArray | null {
    sticky.lastIndex = this.at;
    const match = sticky.exec(this.text);
    if (match) this.at = sticky.lastIndex;
    return match;
  }
}

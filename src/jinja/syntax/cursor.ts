import { syntaxError } from '../fault';
import type { Token } from './lexer';

/** The parser's place in the tokens. A `word` below is a name or a mark, never a string that spells one. */
export class Cursor {
  private index = 0;
  /** Every variable met so far, in order: what a macro accepts depends on what its body mentions. */
  readonly mentions: { name: string; assigned: boolean }[] = [];

  constructor(private readonly tokens: Token[]) {}

  get token(): Token {
    return this.tokens[this.index]!;
  }

  next(): Token {
    return this.token.type === 'end' ? this.token : this.tokens[this.index++]!;
  }

  at(word: string, ahead = 0): boolean {
    const token = this.tokens[this.index + ahead];
    return token?.value === word && (token.type === 'name' || token.type === 'mark');
  }

  skip(word: string): boolean {
    const found = this.at(word);
    if (found) this.index++;
    return found;
  }

  skipAny<Word extends string>(words: readonly Word[]): Word | undefined {
    return words.find((word) => this.skip(word));
  }

  expect(word: string): void {
    if (!this.skip(word)) this.expected(`'${word}'`);
  }

  name(): string {
    return this.token.type === 'name' ? this.next().value : this.expected('a name');
  }

  /** Items separated by commas, up to and including `close`. */
  listUntil<Item>(close: string, item: () => Item, allowsLastComma = true): Item[] {
    const items: Item[] = [];
    while (!this.skip(close)) {
      if (items.length > 0 && !this.skip(',')) this.expected(`',' or '${close}'`);
      if (items.length > 0 && allowsLastComma && this.skip(close)) break;
      items.push(item());
    }
    return items;
  }

  expected(what: string): never {
    const { type, value } = this.token;
    const found = type === 'end' ? 'the end of the template' : type === 'string' ? 'a string' : `'${value}'`;
    return this.fail(`Expected ${what}, but found ${found}.`);
  }

  fail(message: string): never {
    return syntaxError(message, this.token.line);
  }
}

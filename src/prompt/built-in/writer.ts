import { readChat } from '../../chat/read';
import type { Chat } from '../../chat/types';
import { compileTemplate } from '../../jinja/template';
import type { Span, Template, TemplateFailure } from '../../jinja/types';
import type { Path } from '../../json/path';
import type { Json } from '../../json/value';
import type { Piece } from '../../outgoing/types';

/** A chat that a format has no way to write. */
export class Unwritable extends Error {
  constructor(
    message: string,
    readonly kind: TemplateFailure['kind'] = 'raised',
  ) {
    super(message);
  }
}

let toJson: Template | undefined;

/** Builds a prompt and its spans. */
export class PromptWriter {
  text = '';
  readonly spans: Span[] = [];

  own(text: string): this {
    this.text += text;
    return this;
  }

  /** Each piece is the start of the string at its path. */
  texts(texts: readonly Piece[]): this {
    for (const { text, path } of texts) {
      const start = this.text.length;
      if (path && text) this.spans.push({ start, end: start + text.length, path, offset: 0 });
      this.text += text;
    }
    return this;
  }

  /** Writes JSON as Python does. A value that was parsed out of a string `isInString`, and all of it leads there. */
  json(value: Json, path: Path | undefined, isInString = false): this {
    toJson ??= compileTemplate('{{ value | tojson }}') as Template;
    const printed = toJson.render(new Map([['value', { value, path: isInString ? undefined : path }]]));
    if (!printed.ok) throw new Unwritable(printed.message, printed.kind);
    const at = this.text.length;
    if (isInString && path) this.spans.push({ start: at, end: at + printed.text.length, path });
    for (const span of printed.spans) this.spans.push({ ...span, start: span.start + at, end: span.end + at });
    return this.own(printed.text);
  }

  each<T>(items: readonly T[], separator: string, write: (item: T, index: number) => void): this {
    items.forEach((item, i) => {
      if (i > 0) this.own(separator);
      write(item, i);
    });
    return this;
  }
}

/** Makes a template of a function, which gets the variables as a chat whose paths start with their names. */
export function templateFrom(variables: string[], write: (chat: Chat, out: PromptWriter) => void): Template {
  return {
    ok: true,
    variables: new Set(variables),
    render(given) {
      const out = new PromptWriter();
      try {
        write(readChat(new Map([...given].map(([key, { value }]) => [key, value]))), out);
        return { ok: true, text: out.text, spans: out.spans };
      } catch (error) {
        if (!(error instanceof Unwritable)) throw error;
        return { ok: false, kind: error.kind, message: error.message, line: 0 };
      }
    },
  };
}

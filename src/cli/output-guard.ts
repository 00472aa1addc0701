// Nearly all that we print holds a user's or a model's text. It is made harmless here, on its way out, so that no
// command has to remember to.
import { forTerminal } from './terminal';

const GITHUB_COMMANDS =
  'error|warning|notice|debug|group|endgroup|echo|stop-commands|save-state|(?:add|set|remove|internal)-[a-z-]+';

/** GitHub Actions obeys a line that starts with `::error::`, even an indented one. */
const LINE_COMMAND = new RegExp(String.raw`((?:^|\n)[^\S\n]*)(?=::(?:${GITHUB_COMMANDS})(?:::| ))`, 'gi');

/**
 * GitHub Actions and Azure Pipelines obey `##[error]` and `##vso[…]` anywhere in a line. The rest are the control
 * characters that JSON allows in a string. All become `\u` escapes, which leaves the value of JSON output as it was.
 */
const ESCAPED_AS_IN_JSON = /\[(?<=##\[|##vso\[)|[\x7f-\x9f]/g;

/** The end of a streamed piece that the next piece may make a command of. */
const UNFINISHED = /(?:(?:^|\n)[^\S\n]*(?::(?::[\w-]*:?)?)?|##?(?:v|vs|vso)?)$/;
const LONGEST_HELD = 200;

const unguardedWrites = new Map<NodeJS.WriteStream, (text: string) => boolean>();

/** From now on, nothing written to the stream can drive a terminal or a CI runner. */
export function guard(stream: NodeJS.WriteStream): void {
  const write = stream.write.bind(stream) as (text: string, ...rest: unknown[]) => boolean;
  const harmless = new HarmlessText();
  unguardedWrites.set(stream, (text) => write(harmless.end() + text));
  stream.write = (chunk: string | Uint8Array, ...rest: unknown[]) =>
    write(harmless.push(typeof chunk === 'string' ? chunk : Buffer.from(chunk).toString()), ...rest);
  process.once('exit', () => {
    const rest = harmless.end();
    if (rest) write(rest);
  });
}

/** For our own colours, progress bars and annotations. Any other text in it must be harmless already. */
export function writeUnguarded(stream: NodeJS.WriteStream, text: string): boolean {
  return unguardedWrites.get(stream)?.(text) ?? stream.write(text);
}

/** Rewrites text that comes in pieces, which a model's stream may cut anywhere. */
export class HarmlessText {
  private held = '';
  private isLineBlank = true;

  push(piece: string): string {
    const text = this.held + piece;
    const unfinished = UNFINISHED.exec(text.slice(-LONGEST_HELD))?.[0].trimStart() ?? '';
    this.held = unfinished;
    return this.rewrite(text.slice(0, text.length - unfinished.length));
  }

  /** Gives what was held back. */
  end(): string {
    const { held } = this;
    this.held = '';
    return this.rewrite(held);
  }

  private rewrite(text: string): string {
    const escaped = text
      .replace(ESCAPED_AS_IN_JSON, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .replace(LINE_COMMAND, (indent) => (this.isLineBlank || indent.startsWith('\n') ? `${indent}\\` : indent));
    const lineStart = text.lastIndexOf('\n') + 1;
    this.isLineBlank = (lineStart > 0 || this.isLineBlank) && text.slice(lineStart).trim() === '';
    return forTerminal(escaped);
  }
}

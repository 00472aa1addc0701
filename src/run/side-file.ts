import { rm } from 'node:fs/promises';
import type { ChatFile } from '../chat/read';
import { withoutReferences } from '../chat/references';
import { ok, type Result } from '../common/result';
import { createFile, replaceFile } from '../files/write';
import { printPretty } from '../json/print';

/** A chat that names other files is written whole, since they may no longer hold what the model saw. */
export function sideFileText({ json, chat, loaded }: ChatFile): string {
  return loaded ? `${printPretty(withoutReferences(chat.root))}\n` : json.text;
}

/** `NAME.unsaved-TIME.chat.json`, beside a chat file: where a run's work is kept when that file cannot take it. */
export class SideFile {
  private path: string | undefined;

  constructor(private readonly chatPath: string) {}

  /** Makes the file, or brings it up to date, and gives its path. */
  async keep(text: string): Promise<Result<string>> {
    const path = this.path ?? this.chatPath.replace(/(\.chat)?(\.json)?$/, `.unsaved-${Date.now()}.chat.json`);
    const written = await (this.path ? replaceFile : createFile)(path, text);
    if (written.ok) return ok((this.path = path));
    return written.kind === 'exists' ? this.keep(text) : written;
  }

  /** For when the chat file has taken the work after all. */
  async discard(): Promise<void> {
    if (this.path) await rm(this.path, { force: true });
    this.path = undefined;
  }
}

import type { Chat } from '../chat/types';
import type { Path } from '../json/path';
import { settingsOf } from '../profiles/settings';
import type { Profile } from '../profiles/types';

/** One way in which the model gets something other than what was written. `path` is the place in the chat that it concerns. */
export interface Adjustment {
  kind: 'content' | 'setting';
  path: Path;
  message: string;
}

/** What a request's builder left out or changed. Runs, exports and lint rules all read it. */
export class Adjustments {
  readonly all: Adjustment[] = [];

  constructor(
    private readonly chat: Chat,
    private readonly profile: Profile,
  ) {}

  /** The sentences for a run to show, each once. */
  get notes(): string[] {
    return [...new Set(this.all.map(({ message }) => message))];
  }

  /** A part of the messages, tools or documents was left out or changed. */
  content(path: Path, message: string): void {
    this.all.push({ kind: 'content', path, message });
  }

  /** A setting was left out or changed. `key` may be the endpoint's spelling of it; the path gets the file's. */
  setting(key: string, message: string): void {
    const written = [...settingsOf(this.chat)].find(([name]) => name === key || this.profile.settings[name] === key);
    this.all.push({ kind: 'setting', path: [written?.[1].key ?? key], message });
  }
}

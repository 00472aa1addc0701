import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { sharedData } from '../support/cli';

/** `{ name, text }` for each of the reference conversations: JSON arguments of `apply_chat_template`. */
export function referenceChats() {
  const folder = path.join(sharedData, 'prompts', 'cases');
  return readdirSync(folder)
    .sort()
    .map((name) => ({ name, text: readFileSync(path.join(folder, name), 'utf8') }));
}

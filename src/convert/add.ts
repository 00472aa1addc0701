import { stepsForChanges, whyNotWritable } from '../chat/change';
import { appendTopLevel, inSteps } from '../chat/edit';
import { readChat, type ChatFile } from '../chat/read';
import { ok, problem, type Result } from '../common/result';
import type { TextEdit } from '../json/edit';
import { valueAt } from '../json/path';
import { asArray } from '../json/value';
import { changesForResponse } from './in/response';
import { quoted } from './notes';
import { Unconvertible, type Imported, type Notes } from './types';

type Addition = Result<{ edits: TextEdit[]; notes: Notes }>;

/** A response and bare tools are only parts of a chat. Anything else is a chat of its own. */
export function partOfAChat({ root, response }: Imported): 'response' | 'tools' | undefined {
  if (response) return 'response';
  return root.size === 2 && root.has('tools') && asArray(root.get('messages'))?.length === 0 ? 'tools' : undefined;
}

/** Makes a response the file's next message, or adds the tools that it lacks. */
export function editsToAdd(file: ChatFile, imported: Imported): Addition {
  if (!partOfAChat(imported))
    return problem('not-a-part', 'Only a response or a list of tools can be added to a chat.');
  if (!imported.response) return addTools(file, imported);
  const obstacle = whyNotWritable(file);
  if (obstacle) return problem('inherited', obstacle);
  try {
    const notes: Notes = new Set();
    const changes = changesForResponse(file.chat, imported.response, notes);
    return ok({ edits: inSteps(file, stepsForChanges(changes)), notes });
  } catch (error) {
    if (error instanceof Unconvertible) return problem('unconvertible', error.message);
    throw error;
  }
}

function addTools(file: ChatFile, { root, notes: earlier }: Imported): Addition {
  const notes = new Set(earlier);
  const present = new Set(file.chat.tools.map(({ name }) => name));
  const { tools } = readChat(root);
  const added = tools.filter(({ name }) => name === '' || !present.has(name)).map(({ path }) => valueAt(root, path)!);
  const kept = tools.filter(({ name }) => name !== '' && present.has(name)).map(({ name }) => name);
  if (kept.length > 0) notes.add(`The chat has its own ${quoted(kept)}, which stayed.`);
  return ok({ edits: appendTopLevel(file, 'tools', added), notes });
}

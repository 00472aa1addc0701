import type { ChatFile } from '../chat/read';
import type { TextEdit } from '../json/edit';
import { pathAt } from '../json/locate';
import type { Range } from '../json/parse';
import { toPointer } from '../json/path';
import {
  CHOICE_WORDS,
  idMentions,
  rangeOfMention,
  renameCall,
  renameTool,
  toolMentions,
  toolsInFile,
  type Mention,
} from '../lint/names';
import { quote } from '../lint/wording';

/** A tool's name or a call's id. Ranges leave out the quotes. */
export interface NamedThing {
  name: string;
  /** Of the mention that was asked about. */
  range: Range;
  definitions: Range[];
  uses: Range[];
  description: string | undefined;
}

interface Found {
  here: Mention;
  all: Mention[];
  isTaken(name: string): boolean;
  rename(name: string): TextEdit[];
  description?: string;
}

export function symbolAt(file: ChatFile, offset: number): NamedThing | undefined {
  const found = find(file, offset);
  if (!found) return undefined;
  const rangeOf = (mention: Mention): Range => {
    const { start, end } = rangeOfMention(file.json, mention);
    return file.json.text[start] === '"' ? { start: start + 1, end: end - 1 } : { start, end };
  };
  return {
    name: found.here.name,
    range: rangeOf(found.here),
    definitions: found.all.filter(({ place }) => place === 'definition').map(rangeOf),
    uses: found.all.filter(({ place }) => place !== 'definition').map(rangeOf),
    description: found.description,
  };
}

export function renameAt(file: ChatFile, offset: number, to: string): TextEdit[] | { refusal: string } {
  const found = find(file, offset);
  if (!found || to === found.here.name) return [];
  if (file.json.problems.length > 0) return { refusal: 'Mend the JSON first, so that no mention is missed.' };
  if (to.trim() === '' || found.isTaken(to))
    return { refusal: `${quote(to)} is empty or already in use. Choose another name.` };
  return found.rename(to);
}

function find({ json, chat }: ChatFile, offset: number): Found | undefined {
  const at = pathAt(json, offset);
  if (!at) return undefined;
  const pointer = toPointer(at.path);
  const isHere = ({ path, place }: Mention): boolean =>
    (place === 'handler') === at.isKey && toPointer(path) === pointer;
  const mentions = toolMentions(chat);
  const tool = mentions.find(isHere);
  if (tool) {
    const all = mentions.filter(({ name }) => name === tool.name);
    const isBareChoice = all.some(({ path }) => path.at(-1) === 'tool_choice');
    return {
      here: tool,
      all,
      description: toolsInFile(chat).get(tool.name)?.description,
      isTaken: (to) =>
        to === '*' ||
        (isBareChoice && CHOICE_WORDS.includes(to.toLowerCase())) ||
        mentions.some(({ name, place }) => name === to && (place === 'definition' || place === 'handler')),
      rename: (to) => renameTool({ json, chat }, tool.name, to),
    };
  }
  const call = chat.calls.find((one) => idMentions(one).some(isHere));
  if (!call) return undefined;
  return {
    here: idMentions(call).find(isHere)!,
    all: idMentions(call),
    isTaken: (to) => chat.calls.some(({ id }) => id === to),
    rename: (to) => renameCall(json, chat, call, to),
  };
}

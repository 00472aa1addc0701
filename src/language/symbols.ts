import path from 'node:path';
import { joinedFile } from '../chat/joined';
import type { LoadedChat } from '../chat/loaded';
import type { ToolCall } from '../chat/types';
import { memoize } from '../common/memo';
import { ok, problem, type Result } from '../common/result';
import { keyRangeOf, rangeOf } from '../json/locate';
import type { Range } from '../json/parse';
import { toPointer } from '../json/path';
import { CHOICE_WORDS, idMentions, renameCall, toolMentions, toolsInFile, type Mention } from '../lint/names';
import { quote } from '../lint/wording';
import { resolvePath } from '../trust/paths';
import { resolvedPathAt, spanIn, spanOfJoined, type Span, type SpanEdit } from './spans';

/** A tool's name or a call's id. Ranges leave out the quotes. */
export interface NamedThing {
  name: string;
  /** Of the mention that was asked about. */
  range: Range;
  definitions: Span[];
  uses: Span[];
  description: string | undefined;
}

/** Without `call`, the mention is of a tool. */
interface Found {
  here: Mention;
  call?: ToolCall;
}

/** `others` are the workspace's other chats, of which those that share the tool are searched too. */
export function symbolAt(loaded: LoadedChat, offset: number, others: LoadedChat[] = []): NamedThing | undefined {
  const found = find(loaded, offset);
  if (!found) return undefined;
  const { here, call } = found;
  const all = call
    ? idMentions(call).map((mention) => written(loaded, loaded, mention))
    : toolMentionsAcross(loaded, sharingTool(loaded, others, here.name), here.name);
  const spansOf = (isDefinition: boolean): Span[] =>
    all.filter(({ place }) => (place === 'definition') === isDefinition).map(({ bare }) => bare);
  return {
    name: here.name,
    range: written(loaded, loaded, here).bare,
    definitions: spansOf(true),
    uses: spansOf(false),
    description: call ? undefined : toolsInFile(loaded.chat).get(here.name)?.description,
  };
}

/** Whether the name at an offset is a tool's, which other chats may mention too. */
export function isToolAt(loaded: LoadedChat, offset: number): boolean {
  const found = find(loaded, offset);
  return found !== undefined && !found.call;
}

export function renameAt(
  loaded: LoadedChat,
  offset: number,
  to: string,
  others: LoadedChat[] = [],
): Result<SpanEdit[]> {
  const found = find(loaded, offset);
  if (!found || to === found.here.name) return ok([]);
  const { here, call } = found;
  const chats = call ? [loaded] : sharingTool(loaded, others, here.name);
  const within = (chat: LoadedChat): string => (chat === loaded ? '' : ` in ${path.basename(chat.path)}`);
  const broken = chats.find(({ own }) => own.json.problems.length > 0);
  if (broken) return problem('broken', `Mend the JSON${within(broken)} first, so that no mention is missed.`);
  if (loaded.problems[0])
    return problem('broken', `${loaded.problems[0].message} Mend that first, so that no mention is missed.`);
  const isTaken = (chat: LoadedChat): boolean =>
    to.trim() === '' || (call ? chat.chat.calls.some(({ id }) => id === to) : isToolNameTaken(chat, here.name, to));
  const clash = chats.find(isTaken);
  if (clash) return problem('taken', `${quote(to)} is empty or already in use${within(clash)}. Choose another name.`);
  if (call)
    return ok(renameCall(joinedFile(loaded).json, loaded.chat, call, to).map((edit) => spanOfJoined(loaded, edit)));
  return ok(
    toolMentionsAcross(loaded, chats, here.name).map(({ quoted }) => ({ ...quoted, text: JSON.stringify(to) })),
  );
}

function find(loaded: LoadedChat, offset: number): Found | undefined {
  const at = resolvedPathAt(loaded, offset);
  if (!at) return undefined;
  const pointer = toPointer(at.path);
  const isHere = ({ path: mentioned, place }: Mention): boolean =>
    (place === 'handler') === at.isKey && toPointer(mentioned) === pointer;
  const tool = toolMentions(loaded.chat).find(isHere);
  if (tool) return { here: tool };
  const call = loaded.chat.calls.find((one) => idMentions(one).some(isHere));
  return call && { here: idMentions(call).find(isHere)!, call };
}

function isToolNameTaken({ chat }: LoadedChat, from: string, to: string): boolean {
  const mentions = toolMentions(chat);
  const isBareChoice = mentions.some((one) => one.name === from && one.path.at(-1) === 'tool_choice');
  return (
    to === '*' ||
    (isBareChoice && CHOICE_WORDS.includes(to.toLowerCase())) ||
    mentions.some(({ name, place }) => name === to && (place === 'definition' || place === 'handler'))
  );
}

function mentionsOf({ chat }: LoadedChat, tool: string): Mention[] {
  return toolMentions(chat).filter(({ name }) => name === tool);
}

/** The chat, and each other one that a new name for the tool would affect, because it reads a file that would change. */
function sharingTool(loaded: LoadedChat, others: LoadedChat[], tool: string): LoadedChat[] {
  const sharing = new Set([loaded]);
  const changing = new Set<string>();
  const candidates = new Set(others.filter((other) => mentionsOf(other, tool).length > 0));
  // A chat that joins the set is visited too, since it may bring further files.
  for (const member of sharing) {
    const known = changing.size;
    for (const mention of mentionsOf(member, tool))
      changing.add(realPathOf(member, member.placeOf(mention.path).file.path));
    if (changing.size === known) continue;
    for (const other of candidates) {
      if (other.sources.some((source) => changing.has(source.path)) && candidates.delete(other)) sharing.add(other);
    }
  }
  return [...sharing];
}

/** Each written mention once, though many chats inherit it. */
function toolMentionsAcross(loaded: LoadedChat, chats: LoadedChat[], tool: string): Written[] {
  const all = chats.flatMap((chat) => mentionsOf(chat, tool).map((mention) => written(loaded, chat, mention)));
  return [...new Map(all.map((one) => [`${one.quoted.start} ${one.quoted.elsewhere?.file}`, one])).values()];
}

interface Written {
  place: Mention['place'];
  quoted: Span;
  bare: Span;
}

/** Where a mention of `chat` is written, as seen from the open chat `from`. */
function written(from: LoadedChat, chat: LoadedChat, { path: mentioned, place }: Mention): Written {
  const { file, path: at } = chat.placeOf(mentioned);
  const isOwn = file.path === from.path || file.path === ownRealPath(from);
  const spanOf = (range: Range): Span => (isOwn ? range : spanIn(file, range));
  const range = (place === 'handler' ? keyRangeOf : rangeOf)(file.json, at);
  const margin = file.json.text[range.start] === '"' ? 1 : 0;
  return { place, quoted: spanOf(range), bare: spanOf({ start: range.start + margin, end: range.end - margin }) };
}

/** The editor may have opened a chat through a link, while the chats that name it know it by its real path. */
const ownRealPath = memoize((loaded: LoadedChat) => resolvePath(loaded.path, loaded.path));

function realPathOf(loaded: LoadedChat, file: string): string {
  return file === loaded.path ? ownRealPath(loaded) : file;
}

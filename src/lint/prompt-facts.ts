import { rawMessages, readChat, withMessages } from '../chat/read';
import type { Chat } from '../chat/types';
import { whyNotAChat } from '../chat/usable';
import type { Span, TemplateFailure } from '../jinja/types';
import { addToGroup } from '../common/groups';
import { memoize } from '../common/memo';
import { startsWith, valueAt, withValueAt, type Path } from '../json/path';
import { asArray, isObject, toJson, type Json } from '../json/value';
import { ownerOf } from '../prompt/owners';
import type { Prompt } from '../prompt/render';
import type { LoadedTemplate } from '../prompt/source/load';
import type { LoadProblem } from '../prompt/source/types';
import type { FileContext } from './types';

/** What a chat's template makes of it. Each part is there only if the one before it is. */
interface PromptFacts {
  /** Where the file names its template. */
  path: Path;
  problem?: LoadProblem;
  loaded?: LoadedTemplate;
  failure?: TemplateFailure;
  prompt?: Prompt;
  /** Whether the prompt would differ if the texts at these paths did, though it may print none of them. */
  dependsOn?: (paths: Path[]) => boolean;
}

const NAMING_KEYS = ['chat_template', 'template', 'tokenizer'];

/** One render for all rules. A guess from the model's name counts only where we send the prompt ourselves. */
export const promptFacts = memoize(async (context: FileContext): Promise<PromptFacts> => {
  const { chat, target, scope, approve, unsaved } = context;
  const key = NAMING_KEYS.find((each) => chat.root.has(each));
  const facts: PromptFacts = { path: [key ?? 'model'] };
  const isRaw = target?.profile.sendsPrompt;
  if (key === undefined && !isRaw) return facts;

  const [{ loadTemplate }, { renderPrompt }, { withWeights }] = await Promise.all([
    import('../prompt/source/load'),
    import('../prompt/render'),
    import('../prompt/source/weights'),
  ]);
  const server = (): Promise<LoadProblem> => Promise.resolve({ ok: false, kind: 'unnamed', message: '' });
  const loaded = await loadTemplate(
    chat,
    withWeights({ scope, approve, unsaved, server }, chat, target),
    target?.model ?? chat.model,
  );
  if (!loaded.ok) return loaded.kind === 'unnamed' ? facts : { ...facts, problem: loaded };
  const asked = withQuestion(chat);
  if (loaded.isGuess && !isRaw) return facts;
  // Other rules report these.
  if (asked.messages.length === 0 || whyNotAChat(context)) return { ...facts, loaded };
  const now = new Date();
  const prompt = renderPrompt(asked, loaded, { target, now });
  if (!prompt.ok) return { ...facts, loaded, failure: prompt };
  const dependsOn = (paths: Path[]): boolean => {
    const other = renderPrompt(withOtherTexts(asked, paths), loaded, { target, now });
    return !other.ok || other.text !== prompt.text;
  };
  return { ...facts, loaded, prompt, dependsOn };
});

/** A file with `cases` is never sent as it stands: each case adds a user's message. */
function withQuestion(chat: Chat): Chat {
  if (!asArray(chat.root.get('cases'))?.length) return chat;
  return withMessages(chat, [...rawMessages(chat), toJson({ role: 'user', content: '?' })]);
}

/** The chat with each text under these paths changed. A part's `type` stays, or the template would take another branch. */
function withOtherTexts(chat: Chat, paths: Path[]): Chat {
  const changed = (value: Json): Json => {
    if (typeof value === 'string') return `${value}?`;
    if (Array.isArray(value)) return value.map(changed);
    return isObject(value)
      ? new Map([...value].map(([key, member]) => [key, key === 'type' ? member : changed(member)]))
      : value;
  };
  return readChat(
    paths.reduce<Json>((root, path) => withValueAt(root, path, changed(valueAt(root, path) ?? null)), chat.root),
  );
}

/** Makes a test of whether any of the value at a path, in a message, tool or document, is in the prompt. */
export function reachTest(chat: Chat, { spans }: Prompt): (path: Path) => boolean {
  const keyOf = (path: Path): string => Object.values(ownerOf(chat, path) ?? {}).join();
  const byOwner = new Map<string, Span[]>();
  for (const span of spans) addToGroup(byOwner, keyOf(span.path), span);
  // A key is the file's own only below the path: `content` itself may be printed with nothing after it.
  const reaches = (span: Span, path: Path): boolean =>
    startsWith(span.path, path) && !(span.key && span.path.length === path.length);
  return (path) => byOwner.get(keyOf(path))?.some((span) => reaches(span, path)) ?? false;
}

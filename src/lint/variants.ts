import type { LoadedChat } from '../chat/loaded';
import type { ChatFile } from '../chat/read';
import type { Chat } from '../chat/types';
import { hasOwnMessages, upToLastQuestion, variantFile, variantsOf } from '../chat/variants';
import type { Variant, VariantFile } from '../chat/variants';
import { startsWith } from '../json/path';
import { asArray, type JsonObject } from '../json/value';
import { withOverrides } from '../profiles/target';
import type { Diagnostic, RuleInfo } from './types';
import { quote } from './wording';

/** Each one costs a check of the whole chat. */
const MAX_VARIANTS = 100;

/** For each variant, the chat that its tests send. */
export function* variantFiles(whole: ChatFile): Iterable<VariantFile> {
  for (const variant of variantsOf(whole.chat).slice(0, MAX_VARIANTS)) {
    // Without cases, the answer that the top level got is not sent again.
    const isAskedAgain = !hasOwnMessages(variant) && !asArray(whole.chat.root.get('cases'))?.length;
    const override = (chat: Chat, keys: JsonObject): Chat =>
      withOverrides(isAskedAgain ? upToLastQuestion(chat) : chat, keys);
    yield variantFile(whole, variant, override);
  }
}

/** The top level's citations are numbered for its own documents, whichever a variant brings. */
export function appliesTo(variant: Variant, { reads, readsWholeFile }: RuleInfo): boolean {
  return !readsWholeFile && reads !== 'text' && (reads !== 'citations' || hasOwnMessages(variant));
}

/** What suits one variant may not suit the top level or the others, so a finding in text that they share says whose it is. */
export function inWholeFile(diagnostic: Diagnostic, variant: Variant, loaded: LoadedChat): Diagnostic {
  const path = loaded.pathOf(diagnostic.path, diagnostic.file.path);
  if (path && startsWith(path, variant.path)) return diagnostic;
  const fixes = diagnostic.fixes.map((fix) => ({ ...fix, safe: false }));
  return { ...diagnostic, message: `In the variant ${quote(variant.name)}: ${diagnostic.message}`, fixes };
}

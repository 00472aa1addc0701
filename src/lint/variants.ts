import type { ChatFile } from '../chat/read';
import type { Chat } from '../chat/types';
import { hasOwnMessages, pathInWhole, upToLastQuestion, variantFile, variantsOf, type Variant } from '../chat/variants';
import { memoize } from '../common/memo';
import { startsWith } from '../json/path';
import { asArray, type JsonObject } from '../json/value';
import { withOverrides } from '../profiles/target';
import type { Diagnostic, Fix, Rule } from './types';
import { quote } from './wording';

/** Each one costs a check of the whole chat. */
const MAX_VARIANTS = 100;

/** A variant, and the chat that its tests send. */
export interface VariantRun extends ChatFile {
  variant: Variant;
}

export function* variantRuns(whole: ChatFile): Iterable<VariantRun> {
  for (const variant of variantsOf(whole.chat).slice(0, MAX_VARIANTS)) {
    // Without cases, the answer that the top level got is not sent again.
    const isAskedAgain = !hasOwnMessages(variant) && !asArray(whole.chat.root.get('cases'))?.length;
    const override = (chat: Chat, keys: JsonObject): Chat =>
      withOverrides(isAskedAgain ? upToLastQuestion(chat) : chat, keys);
    yield { ...variantFile(whole, variant, override), variant };
  }
}

/** The top level's citations are numbered for its own documents, whichever a variant brings. */
export function appliesTo(variant: Variant, rule: Pick<Rule, 'needs' | 'readsWholeFile'>): boolean {
  return !rule.readsWholeFile && (rule.needs !== 'citations' || hasOwnMessages(variant));
}

/** Makes a filter that passes what no earlier check of the file has said, as a diagnostic of the whole file. */
export function newsFilter(top: Diagnostic[]): (run: VariantRun, found: Diagnostic[]) => Diagnostic[] {
  const keyOf = ({ rule, start, severity }: Diagnostic): string => `${rule} ${start} ${severity}`;
  const said = new Set(top.map(keyOf));
  return (run, found) => {
    const news = found.filter((one) => !said.has(keyOf(one)));
    for (const one of news) said.add(keyOf(one));
    return inWholeFile(run, news);
  };
}

function inWholeFile({ json, variant }: VariantRun, diagnostics: Diagnostic[]): Diagnostic[] {
  const name = quote(variant.keys.get('name') ?? Number(variant.path[1]) + 1);
  // A fix that several findings share must stay one object.
  const bound = memoize((fix: Fix): Fix => ({ ...fix, edits: () => fix.edits(json) }));
  return diagnostics.map((diagnostic) => {
    const path = pathInWhole(variant, diagnostic.path);
    const fixes = diagnostic.fixes.map(bound);
    if (startsWith(path, variant.path)) return { ...diagnostic, path, fixes };
    // What suits one variant may not suit the top level or the others, which share this text.
    const message = `In the variant ${name}: ${diagnostic.message}`;
    return { ...diagnostic, path, message, fixes: fixes.map((fix) => ({ ...fix, safe: false })) };
  });
}

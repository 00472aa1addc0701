import { joinedFile } from '../chat/joined';
import type { LoadedChat, SourceFile } from '../chat/loaded';
import type { ChatFile } from '../chat/read';
import type { Chat } from '../chat/types';
import { pathInWhole, type VariantFile } from '../chat/variants';
import type { KeptVerdicts } from '../citations/verdicts';
import { memoize } from '../common/memo';
import { toPointer } from '../json/path';
import { asObject, type JsonObject } from '../json/value';
import { hasOpenCitation } from './citations';
import { otherFormat } from './foreign';
import { diagnosticsOf } from './place';
import { isOnlyTextMessages, TEXT_MESSAGE_RULES } from './text-messages';
import { loadFileRules, NATIVE_RULES, RULES } from './registry';
import { loadedAsChat, requestIn, type NativeRequest } from './requests';
import { apiKey } from './rules/api-key';
import { brokenReference } from './rules/broken-reference';
import { emptyTest } from './rules/empty-test';
import { foreignFile } from './rules/foreign-file';
import { invalidJson } from './rules/invalid-json';
import { invalidTest } from './rules/invalid-test';
import { checkSchemas } from './shared-schemas';
import { targetFor, type EndpointOptions } from './target';
import {
  SEVERITIES,
  type Diagnostic,
  type FileAccess,
  type FileContext,
  type Finding,
  type Found,
  type LintContext,
  type Rule,
  type RuleInfo,
} from './types';
import { appliesTo, inWholeFile, variantFiles } from './variants';

export interface LintOptions extends EndpointOptions {
  /** The `rules` of the nearest chatfile.json. The file's own beat them. */
  rules?: JsonObject;
  isRecord?: boolean;
  /** Another chat extends this one, so it need not be whole by itself. */
  isBase?: boolean;
  /** Also applies the slower rules, which read the templates and handlers that the chat names. */
  files?: FileAccess;
  /** Reads the judge's kept verdicts. A recording may be large, so this is called only if words leave a citation open. */
  readVerdicts?: () => Promise<KeptVerdicts>;
}

/** Checks a chat and each of its variants. The diagnostics come file by file, the chat's own first, in the order of the text. */
export async function lint(written: LoadedChat, options: LintOptions = {}): Promise<Diagnostic[]> {
  const isPlain = options.isRecord && isOnlyTextMessages(written.chat);
  const request = isPlain || written.own.json.problems.length > 0 ? undefined : requestIn(written.own.json.value);
  const loaded = request ? loadedAsChat(written, request) : written;
  const whole = joinedFile(loaded);
  const unreadable = request ? undefined : rulesForUnreadable(loaded, options);
  const rules = unreadable ?? (request?.native ? NATIVE_RULES : isPlain ? TEXT_MESSAGE_RULES : RULES);
  const fileRules = options.files && !unreadable && !request ? await loadFileRules() : [];
  const diagnostics: Diagnostic[] = [];
  const said = new Set<string>();
  for (const file of unreadable ? [whole] : [whole, ...variantFiles(whole)]) {
    const variant = 'variant' in file ? (file as VariantFile).variant : undefined;
    const verdicts = options.readVerdicts && hasOpenCitation(file.chat) ? await options.readVerdicts() : undefined;
    const context = contextOf(loaded, file, request?.native, verdicts, options);
    const settings = settingsOf(file.chat, options);
    const applies = (rule: RuleInfo): boolean =>
      settings?.get(rule.id) !== 'off' && (!variant || appliesTo(variant, rule));
    const found = applyRules(rules, context, applies);
    for (const rule of fileRules.filter(applies)) {
      for (const finding of await rule.check(context as FileContext)) found.push({ rule, finding });
    }
    const news = diagnosticsOf(found, context, settings).filter((one) => !said.has(keyOf(one)));
    for (const one of news) {
      said.add(keyOf(one));
      diagnostics.push(variant ? inWholeFile(one, variant, loaded) : one);
    }
  }
  const order = ({ file }: Diagnostic): number => loaded.sources.indexOf(file);
  return diagnostics.sort((a, b) => order(a) - order(b) || a.start - b.start || worstFirst(a, b));
}

export function worstFirst(a: Pick<Diagnostic, 'severity'>, b: Pick<Diagnostic, 'severity'>): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

/** The same for two diagnostics that report one fault, though for different variants or chats. */
export function keyOf({ file, rule, start, severity }: Diagnostic, path = file.path): string {
  return `${rule} ${start} ${severity} ${path}`;
}

/**
 * A text that is not JSON, not a chat, or without its base gets only the rule that says so. Other findings would be
 * noise.
 */
function rulesForUnreadable({ own: { json }, problems }: LoadedChat, { isBase }: LintOptions): Rule[] | undefined {
  if (json.problems.length > 0) return [invalidJson, apiKey];
  if (problems.length > 0) return [brokenReference, apiKey];
  // A base may hold nothing but settings, which could be any program's.
  return isBase || otherFormat(json.value) === undefined ? undefined : [foreignFile, apiKey];
}

function contextOf(
  loaded: LoadedChat,
  file: ChatFile | VariantFile,
  native: NativeRequest | undefined,
  verdicts: KeptVerdicts | undefined,
  options: LintOptions,
): LintContext {
  const { definitions, isRecord = false, isBase = false } = options;
  const { json, chat } = file;
  const { target, isImplied } = targetFor(chat, native, options);
  const placeOf: LintContext['placeOf'] = (path) => loaded.placeOf('variant' in file ? pathInWhole(file, path) : path);
  const source = loaded.sources[0]!;
  const limits = target?.profile.limits;
  return {
    json,
    chat,
    loaded,
    source,
    placeOf,
    native,
    target,
    isImplied,
    limits,
    definitions,
    isRecord,
    isBase,
    verdicts,
    ...options.files,
  };
}

function settingsOf({ root }: Chat, { rules }: LintOptions): JsonObject | undefined {
  const own = asObject(root.get('rules'));
  return own ? new Map([...(rules ?? []), ...[...own].filter(([, setting]) => setting !== null)]) : rules;
}

function applyRules(rules: readonly Rule[], context: LintContext, applies: (rule: RuleInfo) => boolean): Found[] {
  const found =
    rules === RULES || rules === NATIVE_RULES ? checkSchemas(context, rules).filter(({ rule }) => applies(rule)) : [];
  for (const rule of rules) {
    if (rule.reads === 'schemas' || !applies(rule)) continue;
    const findings = rule.reads === 'text' ? checkTexts(rule, context) : rule.check(context);
    for (const finding of findings) found.push({ rule, finding });
  }
  return withoutRepeatedTestMistakes(found);
}

/** Where a narrower rule reports the same value, or a member of it, that rule has the better advice and a fix. */
function withoutRepeatedTestMistakes(found: Found[]): Found[] {
  if (!found.some(({ rule }) => rule === invalidTest)) return found;
  const others = found.filter(({ rule }) => rule !== invalidTest && rule !== emptyTest);
  const paths = others.flatMap(({ finding: { path } }) => [path, path.slice(0, -1)]);
  const reported = new Set(paths.map((path) => toPointer(path)));
  return found.filter(({ rule, finding }) => rule !== invalidTest || !reported.has(toPointer(finding.path)));
}

const textFindings = memoize<SourceFile, Map<Rule, Finding[]>>(() => new Map());

/** A shared file's text is checked once, however many chats use it. */
function checkTexts(rule: Rule, context: LintContext): Finding[] {
  const findings: Finding[] = [];
  for (const file of context.loaded.sources) {
    const inFile = context.json === file.json ? context : { ...context, source: file, json: file.json };
    const known = file === context.source ? undefined : textFindings(file);
    if (known && !known.has(rule)) known.set(rule, [...rule.check(inFile)]);
    for (const finding of known?.get(rule) ?? rule.check(inFile)) {
      findings.push({ ...finding, place: { file, path: finding.path } });
    }
  }
  return findings;
}

import { readChat, type ChatFile } from '../chat/read';
import type { Chat } from '../chat/types';
import { asObject, type Json, type JsonObject } from '../json/value';
import { resolveTarget, type TargetChoice } from '../profiles/target';
import type { Target } from '../profiles/types';
import { applicableRules } from './applicable';
import { foreignFormat } from './foreign';
import { memoizeLast } from './memo';
import { placeFinding } from './place';
import { loadFileRules } from './registry';
import { apiKey } from './rules/api-key';
import { foreignFile } from './rules/foreign-file';
import { invalidJson } from './rules/invalid-json';
import {
  SEVERITIES,
  type Diagnostic,
  type FileContext,
  type FileRule,
  type Finding,
  type LintContext,
  type Rule,
  type RuleInfo,
} from './types';
import { appliesTo, newsFilter, variantRuns } from './variants';

export interface LintOptions extends Pick<TargetChoice, 'endpoint' | 'defaultEndpoint' | 'definitions'> {
  /** The `rules` of the nearest chatfile.json. The file's own beat them. */
  rules?: JsonObject;
  isRecord?: boolean;
}

/** Checks one version of a file, without reading any other. The result is in the order of the text. */
export function lint(file: ChatFile, options: LintOptions = {}): Diagnostic[] {
  const context = contextOf(file, options);
  const unreadable = rulesForUnreadable(file);
  let found = apply(unreadable ?? applicableRules(context), context, options);
  if (unreadable || !file.chat.root.has('variants')) return found.sort(byPlace);
  const news = newsFilter(found);
  for (const run of variantRuns(file)) {
    const varied = contextOf(run, options);
    const rules = applicableRules(varied).filter((rule) => appliesTo(run.variant, rule));
    found = found.concat(news(run, apply(rules, varied, options)));
  }
  return found.sort(byPlace);
}

/** The rest of the check: the rules that read what the file names, such as its template. */
export async function lintWithFiles(
  file: ChatFile,
  options: LintOptions,
  access: Pick<FileContext, 'scope' | 'approve' | 'unsaved'>,
): Promise<Diagnostic[]> {
  if (rulesForUnreadable(file)) return [];
  const rules = await loadFileRules();
  let found = await applyWithFiles(rules, { ...contextOf(file, options), ...access }, options);
  const news = newsFilter(found);
  for (const run of variantRuns(file)) {
    const own = rules.filter((rule) => appliesTo(run.variant, rule));
    found = found.concat(news(run, await applyWithFiles(own, { ...contextOf(run, options), ...access }, options)));
  }
  return found.sort(byPlace);
}

export function byPlace(a: Diagnostic, b: Diagnostic): number {
  return a.start - b.start || SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

/** Whatever else could be said of a text that is not JSON, or not a chat, would be noise. */
function rulesForUnreadable({ json }: ChatFile): Rule[] | undefined {
  if (json.problems.length > 0) return [invalidJson, apiKey];
  return foreignFormat(json.value) === undefined ? undefined : [foreignFile, apiKey];
}

function contextOf({ json, chat }: ChatFile, options: LintOptions): LintContext {
  const { definitions, isRecord = false } = options;
  const isShared = chat.endpoint === undefined && chat.model === undefined && !chat.root.has('extra_body');
  const target = isShared ? sharedTarget(options) : targetOf(chat, options);
  return { json, chat, target, limits: target?.profile.limits, definitions, isRecord };
}

/** Of every chat that says nothing of its own target. */
const sharedTarget = memoizeLast((options: LintOptions) => targetOf(readChat([]), options));

function targetOf(chat: Chat, { endpoint, defaultEndpoint, definitions }: LintOptions): Target | undefined {
  const target = resolveTarget(chat, { endpoint, defaultEndpoint, definitions });
  return 'problem' in target ? undefined : target;
}

function apply(rules: readonly Rule[], context: LintContext, options: LintOptions): Diagnostic[] {
  const settings = settingsOf(context.chat, options);
  const diagnostics: Diagnostic[] = [];
  for (const rule of rules) {
    const setting = settings?.get(rule.id);
    if (setting === 'off') continue;
    for (const finding of rule.check(context)) diagnostics.push(diagnosticOf(context, rule, finding, setting));
  }
  return diagnostics;
}

async function applyWithFiles(
  rules: readonly FileRule[],
  context: FileContext,
  options: LintOptions,
): Promise<Diagnostic[]> {
  const settings = settingsOf(context.chat, options);
  const diagnostics: Diagnostic[] = [];
  for (const rule of rules) {
    const setting = settings?.get(rule.id);
    if (setting === 'off') continue;
    for (const finding of await rule.check(context)) diagnostics.push(diagnosticOf(context, rule, finding, setting));
  }
  return diagnostics;
}

function settingsOf({ root }: Chat, { rules }: LintOptions): JsonObject | undefined {
  const own = asObject(root.get('rules'));
  return own ? new Map([...(rules ?? []), ...[...own].filter(([, setting]) => setting !== null)]) : rules;
}

function diagnosticOf({ json }: ChatFile, rule: RuleInfo, finding: Finding, setting: Json | undefined): Diagnostic {
  const severity = SEVERITIES.find((one) => one === setting) ?? finding.severity ?? rule.severity;
  const { message, fixes = [] } = finding;
  return { ...placeFinding(json, finding), rule: rule.id, severity, message, fixes };
}

import type { ChatFile } from '../chat/read';
import { asObject, asString, type JsonObject } from '../json/value';
import { resolveTarget, type TargetChoice } from '../profiles/target';
import { foreignFormat } from './foreign';
import { placeFinding } from './place';
import { loadFileRules, RULES } from './registry';
import { apiKey } from './rules/api-key';
import { foreignFile } from './rules/foreign-file';
import { invalidJson } from './rules/invalid-json';
import {
  SEVERITIES,
  type Diagnostic,
  type FileContext,
  type Finding,
  type LintContext,
  type Rule,
  type RuleInfo,
} from './types';

export interface LintOptions extends Pick<TargetChoice, 'endpoint' | 'defaultEndpoint' | 'definitions'> {
  /** The `rules` of the nearest chatfile.json. The file's own beat them. */
  rules?: JsonObject;
  isRecord?: boolean;
}

/** Checks one version of a file, without reading any other. The result is in the order of the text. */
export function lint(file: ChatFile, options: LintOptions = {}): Diagnostic[] {
  const context = contextOf(file, options);
  const report = reporter(context, options);
  for (const rule of rulesForUnreadable(context) ?? RULES) {
    if (report.settingOf(rule) !== 'off') report.add(rule, rule.check(context));
  }
  return report.diagnostics.sort(byPlace);
}

/** The rest of the check: the rules that read what the file names, such as its template. */
export async function lintWithFiles(
  file: ChatFile,
  options: LintOptions,
  access: Pick<FileContext, 'scope' | 'approve'>,
): Promise<Diagnostic[]> {
  const context = { ...contextOf(file, options), ...access };
  if (rulesForUnreadable(context)) return [];
  const report = reporter(context, options);
  for (const rule of await loadFileRules()) {
    if (report.settingOf(rule) !== 'off') report.add(rule, await rule.check(context));
  }
  return report.diagnostics.sort(byPlace);
}

export function byPlace(a: Diagnostic, b: Diagnostic): number {
  return a.start - b.start || SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

/** Whatever else could be said of a text that is not JSON, or not a chat, would be noise. */
function rulesForUnreadable({ json }: LintContext): Rule[] | undefined {
  if (json.problems.length > 0) return [invalidJson, apiKey];
  return foreignFormat(json.value) === undefined ? undefined : [foreignFile, apiKey];
}

function contextOf({ json, chat }: ChatFile, options: LintOptions): LintContext {
  const { endpoint, defaultEndpoint, definitions, isRecord = false } = options;
  const resolved = resolveTarget(chat, { endpoint, defaultEndpoint, definitions });
  const target = 'problem' in resolved ? undefined : resolved;
  return { json, chat, target, limits: target?.profile.limits, definitions, isRecord };
}

function reporter(
  { json, chat }: LintContext,
  options: LintOptions,
): {
  diagnostics: Diagnostic[];
  settingOf(rule: RuleInfo): string | undefined;
  add(rule: RuleInfo, findings: Iterable<Finding>): void;
} {
  const own = asObject(chat.root.get('rules'));
  const diagnostics: Diagnostic[] = [];
  const settingOf = ({ id }: RuleInfo): string | undefined => asString(own?.get(id) ?? options.rules?.get(id));
  return {
    diagnostics,
    settingOf,
    add(rule, findings) {
      for (const finding of findings) {
        const severity = SEVERITIES.find((one) => one === settingOf(rule)) ?? finding.severity ?? rule.severity;
        const { message, fixes = [] } = finding;
        diagnostics.push({ ...placeFinding(json, finding), rule: rule.id, severity, message, fixes });
      }
    },
  };
}

import { readChat, type ChatFile } from '../chat/read';
import type { Chat } from '../chat/types';
import { asObject, asString, type JsonObject } from '../json/value';
import { resolveTarget, type TargetChoice } from '../profiles/target';
import type { Target } from '../profiles/types';
import { citingPassages } from './citations';
import { foreignFormat } from './foreign';
import { memoizeLast } from './memo';
import { placeFinding } from './place';
import { loadFileRules, RULES } from './registry';
import { apiKey } from './rules/api-key';
import { foreignFile } from './rules/foreign-file';
import { invalidJson } from './rules/invalid-json';
import { allTools, schemaPlaces } from './schemas';
import { strictTools } from './strict';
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
  for (const rule of rulesForUnreadable(context) ?? rulesFor(context)) {
    if (report.settingOf(rule) !== 'off') report.add(rule, rule.check(context));
  }
  return report.diagnostics.sort(byPlace);
}

/** The rest of the check: the rules that read what the file names, such as its template. */
export async function lintWithFiles(
  file: ChatFile,
  options: LintOptions,
  access: Pick<FileContext, 'scope' | 'approve' | 'unsaved'>,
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

const rulesByParts = new Map<number, Rule[]>();

/** The records of a data set are mostly alike, and need few of the rules. */
function rulesFor(context: LintContext): Rule[] {
  const { chat } = context;
  const has = {
    tools: allTools(chat).length > 0,
    strictTools: strictTools(context) !== undefined,
    schemas: schemaPlaces(chat).length > 0,
    calls: chat.calls.length > 0,
    citations: citingPassages(chat).length > 0,
    otherKeys: chat.root.size > Number(chat.root.has(String(chat.messagesPath[0]))) + Number(chat.root.has('tools')),
  };
  const key = Object.values(has).reduce((bits, isThere) => bits * 2 + Number(isThere), 0);
  if (!rulesByParts.has(key))
    rulesByParts.set(
      key,
      RULES.filter(({ needs }) => !needs || has[needs]),
    );
  return rulesByParts.get(key)!;
}

/** Whatever else could be said of a text that is not JSON, or not a chat, would be noise. */
function rulesForUnreadable({ json }: LintContext): Rule[] | undefined {
  if (json.problems.length > 0) return [invalidJson, apiKey];
  return foreignFormat(json.value) === undefined ? undefined : [foreignFile, apiKey];
}

function contextOf({ json, chat }: ChatFile, options: LintOptions): LintContext {
  const { definitions, isRecord = false } = options;
  const isShared = !TARGET_KEYS.some((key) => chat.root.has(key));
  const target = isShared ? sharedTarget(options) : targetOf(chat, options);
  return { json, chat, target, limits: target?.profile.limits, definitions, isRecord };
}

const TARGET_KEYS = ['endpoint', 'model', 'extra_body'];

/** Of every chat that says nothing of its own target. */
const sharedTarget = memoizeLast((options: LintOptions) => targetOf(readChat([]), options));

function targetOf(chat: Chat, { endpoint, defaultEndpoint, definitions }: LintOptions): Target | undefined {
  const target = resolveTarget(chat, { endpoint, defaultEndpoint, definitions });
  return 'problem' in target ? undefined : target;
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
